import { lazyImport } from '../lazy-import.js';
import { messageOf } from '../message.js';
import { dataViewOf } from './data-view.js';
import { runJob } from './decoders/job.js';
import { checkBytes } from './limits.js';
import type { Bytes, ModelImage, ReadContext } from './types.js';

const MAX_SIDE = 16_384;
/** About sixty textures of 4,096 pixels a side. */
const MAX_IMAGE_BYTES = 2 ** 32;
/** Transcoding this many pixels would make a long task. */
const HEAVY_PIXELS = 512 * 512;

const importBasis = lazyImport('KTX2 decoder', () => import('./decoders/basis.js'));

/** From the header, since a small file may declare more pixels than memory holds. WebP cannot pass the limit. */
function declaredSize(bytes: Uint8Array, kind: string): [number, number] {
  const view = dataViewOf(bytes);
  if (bytes.length < 28) throw new Error('it is cut short');
  if (kind === 'KTX') return [view.getUint32(20, true), view.getUint32(24, true)];
  if (kind === 'PNG') return [view.getUint32(16), view.getUint32(20)];
  // JPEG is a chain of segments, and the size is in the one that starts a frame.
  for (let at = 2; bytes[1] === 0xd8 && at + 9 < bytes.length; at += 2 + view.getUint16(at + 2)) {
    if (bytes[at + 1] >= 0xc0 && bytes[at + 1] <= 0xc2) return [view.getUint16(at + 7), view.getUint16(at + 5)];
  }
  return [0, 0];
}

/** The file in parts, less any Exif data: a browser would turn the image by it, while texture coordinates go by the stored pixels. */
function withoutExif(bytes: Bytes, kind: string): BlobPart[] {
  const view = dataViewOf(bytes);
  const isPng = kind === 'PNG';
  for (let at = isPng ? 8 : 2, end; at + 8 <= bytes.length && (isPng || bytes[at] === 0xff); at = end) {
    end = at + (isPng ? 12 + view.getUint32(at) : 2 + view.getUint16(at + 2));
    const name = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (name === (isPng ? 'eXIf' : 'Exif')) return [bytes.subarray(0, at), bytes.subarray(end)];
  }
  return [bytes];
}

/** By model: the bytes of its images so far, as files and as pixels. */
const bytesUsed = new WeakMap<ReadContext, number>();

/** An image that cannot be read is reported, and the model is drawn without it. */
export async function readImage(name: string, getBytes: () => Promise<Bytes>, context: ReadContext): Promise<ModelImage> {
  const { report, slices } = context;
  try {
    const bytes = await getBytes();
    const kind = String.fromCharCode(...bytes.subarray(1, 4));
    const [width, height] = declaredSize(bytes, kind);
    if (Math.max(width, height) > MAX_SIDE) throw new Error(`it is ${width} by ${height}; the limit is 16,384 pixels a side`);
    const total = (bytesUsed.get(context) ?? 0) + bytes.length + width * height * 4;
    checkBytes(total, 'with it, the textures unpack to', MAX_IMAGE_BYTES);
    bytesUsed.set(context, total);
    if (kind !== 'KTX') return { name, data: new Blob(withoutExif(bytes, kind)) };
    const basis = await importBasis(slices.signal);
    // A view would take its whole buffer to the worker.
    const input = { bytes: bytes.slice(), features: (await context.gpuFeatures?.()) ?? [] };
    return { name, data: await runJob(basis.job, input, { slices, light: width * height <= HEAVY_PIXELS, queued: true }) };
  } catch (error) {
    slices.signal?.throwIfAborted();
    report(`the texture "${name}" is left out: ${messageOf(error)}`);
    return { name };
  }
}
