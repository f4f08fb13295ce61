// The job that reads IFC.
import { readIfc } from '../ifc/read.js';
import type { IfcMessage } from '../ifc/types.js';
import type { Bytes } from '../types.js';
import { defineJob, type JobContext, type ReaderFiles } from './serve.js';

export const job = defineJob(
  import.meta.url,
  ({ bytes, files }: { bytes: Bytes; files: ReaderFiles }, { send }: JobContext<IfcMessage>) => readIfc(bytes, files, send),
);
