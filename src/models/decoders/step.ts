// The job that reads STEP and IGES.
import { isIges } from '../step/detect.js';
import { readIges } from '../step/iges.js';
import { startOcct, triangulator } from '../step/occt.js';
import { readStep } from '../step/read.js';
import type { StepMessage } from '../step/types.js';
import type { Bytes } from '../types.js';
import { defineJob, type JobContext, type ReaderFiles, whenStarted } from './serve.js';

function run({ bytes, files }: { bytes: Bytes; files: ReaderFiles }, { send, open }: JobContext<StepMessage>) {
  const triangulate = triangulator(() => whenStarted(files, startOcct(files)));
  return isIges(bytes) ? readIges(bytes, send, triangulate) : readStep(bytes, send, open, triangulate);
}

export const job = defineJob(import.meta.url, run);
