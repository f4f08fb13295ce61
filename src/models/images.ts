import { messageOf } from './files.js';
import type { ModelImage, ReadContext } from './types.js';

const MAX_SIDE = 16_384;
/** Transcoding this many pixels would make a long task. */
const HEAVY_PIXELS = 512 * 512;

/** From the header, since a small file may declare more pixels than memory holds. WebP cannot pass the limit. */
function declaredSize(bytes: Uint8Array, kind: string): [number, number] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 28) throw new Error('it is cut short');
  if (kind === 'KTX') return [view.getUint32(20, true), view.getUint32(24, true)];
  if (kind === 'PNG') return [view.getUint32(16), view.getUint32(20)];
  // JPEG is a chain of segments, and the size is in the one that starts a frame.
  for (let at = 2; bytes[1] === 0xd8 && at + 9 < bytes.length; at += 2 + view.getUint16(at + 2)) {
    if (bytes[at + 1] >= 0xc0 && bytes[at + 1] <= 0xc2) return [view.getUint16(at + 7), view.getUint16(at + 5)];
  }
  return [0, 0];
}

/** An image that cannot be read is reported, and the model is drawn without it. */
export async function readImage(
  name: string,
  getBytes: () => Promise<Uint8Array<ArrayBuffer>>,
  { report, slices }: ReadContext,
): Promise<ModelImage> {
  try {
    const bytes = await getBytes();
    const kind = String.fromCharCode(...bytes.subarray(1, 4));
    const [width, height] = declaredSize(bytes, kind);
    if (Math.max(width, height) > MAX_SIDE) throw new Error(`it is ${width} by ${height}; the limit is 16,384 pixels a side`);
    if (kind !== 'KTX') return { name, data: new Blob([bytes]) };
    const { transcode } = await import('./decoders/basis.js');
    return {
      name,
      data: await transcode(bytes.slice(), { heavy: width * height > HEAVY_PIXELS, slices, caller: import.meta.url }),
    };
  } catch (error) {
    slices.signal?.throwIfAborted();
    report(`the texture "${name}" is left out: ${messageOf(error)}`);
    return { name };
  }
}
