import { isIges } from '../step/detect.js';
import { startOcct } from '../step/occt.js';
import type { Bytes } from '../types.js';
import { defineJob, type ReaderFiles } from './serve.js';

export const job = defineJob(import.meta.url, async ({ bytes, files }: { bytes: Bytes; files: ReaderFiles }) => {
  const occt = await startOcct(files, () => undefined);
  const result = occt.ReadFile(isIges(bytes) ? 'iges' : 'step', bytes, {});
  if (!result.success) throw new Error('it is damaged');
  return result.meshes.map(({ name, attributes, index }) => ({
    name,
    mesh: { positions: Float64Array.from(attributes.position.array), indices: Uint32Array.from(index.array) },
  }));
});
