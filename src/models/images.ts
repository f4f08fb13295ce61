import { messageOf } from './files.js';
import type { ModelImage, ReadContext } from './types.js';

const MAX_SIDE = 16_384;
/** Transcoding this many pixels would make a long task. */
const HEAVY_PIXELS = 512 * 512;

/** An image that cannot be read is reported, and the model is drawn without it. */
export async function readImage(
  name: string, getBytes: () => Promise<Uint8Array<ArrayBuffer>>, { report, slices }: ReadContext,
): Promise<ModelImage> {
  try {
    const bytes = await getBytes();
    if (String.fromCharCode(...bytes.subarray(1, 7)) !== 'KTX 20') return { name, data: new Blob([bytes]) };
    const header = new DataView(bytes.slice(0, 28).buffer);
    const [width, height] = [header.getUint32(20, true), header.getUint32(24, true)];
    if (Math.max(width, height) > MAX_SIDE) throw new Error(`it is ${width} by ${height}; the limit is 16,384px a side`);
    const { transcode } = await import('./decoders/basis.js');
    return { name, data: await transcode(bytes.slice(), { heavy: width * height > HEAVY_PIXELS, slices, caller: import.meta.url }) };
  } catch (error) {
    slices.signal?.throwIfAborted();
    report(`the texture "${name}" is left out: ${messageOf(error)}`);
    return { name };
  }
}
