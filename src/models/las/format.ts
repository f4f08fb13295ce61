// The page's side of the LAS and LAZ reader.
import { lazyImport } from '../../lazy-import.js';
import { startOf } from '../files.js';
import type { Bytes, Model, ReadContext } from '../types.js';

const importReader = lazyImport('LAS reader', () => import('./read.js'));

export const isLas = (bytes: Bytes): boolean => startOf(bytes, 4) === 'LASF';

export async function openLas(bytes: Bytes, context: ReadContext): Promise<Model> {
  const { readLas } = await importReader(context.slices.signal);
  const { nodes, problems } = await readLas(bytes, context.progress!);
  problems.forEach(context.report);
  return { nodes, images: [], clips: [] };
}
