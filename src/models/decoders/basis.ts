// A job: see job.ts for what it may import.
import start from 'virtual:decoder/basis';
import type { Pixels } from '../types.js';
import { callIn, callOut } from './embind.js';

const RGBA32 = 13;

export const url = import.meta.url;

/** Turns a KTX2 file of ETC1S or UASTC into plain pixels, which every device takes. */
export async function run(bytes: Uint8Array): Promise<Pixels> {
  // An instance for each image: WebAssembly memory never shrinks, and this way it is collected.
  const basis = await start({ callIn, callOut });
  basis.initializeBasis();
  const file = new basis.KTX2File(bytes);
  if (file.isValid() && file.startTranscoding()) {
    const [width, height] = [file.getWidth(), file.getHeight()];
    const rgba = new Uint8Array(width * height * 4);
    if (file.transcodeImage(rgba, 0, 0, 0, RGBA32, 0, -1, -1)) return { width, height, rgba };
  }
  throw new Error('it is damaged, or is a KTX2 file with neither ETC1S nor UASTC in it');
}

if ('WorkerGlobalScope' in globalThis && self.name === 'd3-scene-elements') {
  self.onmessage = ({ data }) =>
    run(data)
      .then((output) => postMessage({ output }, { transfer: [output.rgba.buffer] }))
      .catch((error) => postMessage({ error: `${error?.message ?? error}` }));
  postMessage('listening');
}
