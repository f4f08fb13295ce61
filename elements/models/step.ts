// The page's side of the reader of STEP and IGES.
import { runJob } from '../../src/models/decoders/job.js';
import type { job } from '../../src/models/decoders/step.js';
import { isIges, isStep } from '../../src/models/step/detect.js';
import type { LargeReader } from './large-readers.js';

export const step: LargeReader = {
  name: 'STEP or IGES',
  entry: 'step',
  detect: (bytes, fileName) => isStep(bytes, fileName) || isIges(bytes),
  async read(bytes, { signal }, files) {
    const matrix = [0.001, 0, 0, 0, 0, 0, -0.001, 0, 0, 0.001, 0, 0, 0, 0, 0, 1];
    return { nodes: [{ matrix, children: await runJob<typeof job>({ url: files.worker }, { bytes, files }, { signal }) }] };
  },
};
