// The page's side of the LAS and LAZ reader.
import { lazyImport } from '../../lazy-import.js';
import { runJob } from '../decoders/job.js';
import type { Bytes, Model, ReadContext } from '../types.js';

const importReader = lazyImport('LAS reader', () => import('../decoders/las.js'));

export async function openLas(bytes: Bytes, context: ReadContext): Promise<Model> {
  const { slices, progress: onMessage } = context;
  const { job } = await importReader(slices.signal);
  const { nodes, problems } = await runJob(job, bytes, { slices, onMessage });
  problems.forEach(context.report);
  return { nodes, images: [], clips: [] };
}
