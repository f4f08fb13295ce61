// The page's side of the 3MF reader.
import { lazyImport } from '../../lazy-import.js';
import { extensionOf } from '../chosen-files.js';
import { runJob } from '../decoders/job.js';
import { readImage } from '../images.js';
import type { Bytes, Model, ReadContext } from '../types.js';
import { isZip, zipHolds } from '../zip/names.js';

const importReader = lazyImport('3MF reader', () => import('../decoders/3mf.js'));

/** One that is cut short may not have reached its model, but starts as an office package does, or has the name. */
export const is3mf = (bytes: Bytes, fileName: string): boolean =>
  zipHolds(bytes, /\.model$|\.rels$|^\[Content_Types]/i) ||
  (isZip(bytes) && extensionOf(fileName) === '3mf' && !zipHolds(bytes, /\.ifc$/i));

export async function open3mf(bytes: Bytes, context: ReadContext): Promise<Model> {
  const { slices, progress: onMessage } = context;
  const { job } = await importReader(slices.signal);
  const { nodes, images: files, ignored, problems } = await runJob(job, bytes, { slices, onMessage });
  problems.forEach(context.report);
  const images = [];
  for (const { name, bytes } of files)
    images.push(await readImage(name, async () => bytes ?? Promise.reject(new Error('the archive lacks it')), context));
  return { nodes, images, clips: [], ignored };
}
