import start from 'virtual:decoder/basis';
import type { Pixels } from '../types.js';
import { callIn, callOut } from './embind.js';
import { defineJob } from './serve.js';

const RGBA32 = 13;
/** Best first, each with the transcoder's number for it. */
const FORMATS = [
  { feature: 'texture-compression-astc', format: 'astc-4x4-unorm', id: 10 },
  { feature: 'texture-compression-bc', format: 'bc7-rgba-unorm', id: 7 },
  { feature: 'texture-compression-etc2', format: 'etc2-rgba8unorm', id: 1 },
];
/** WebGPU's default limit. */
const MAX_SIDE = 8192;
const STAND_IN_SIDE = 256;
const DAMAGED = 'it is damaged, or is a KTX2 file with neither ETC1S nor UASTC in it';

/** Turns a KTX2 file of ETC1S or UASTC into a compressed format that a device with `features` has, or else into plain pixels. */
async function run({ bytes, features }: { bytes: Uint8Array; features: string[] }): Promise<Pixels> {
  // An instance for each image: WebAssembly memory never shrinks, and this way it is collected.
  const basis = await start({ callIn, callOut });
  basis.initializeBasis();
  const file = new basis.KTX2File(bytes);
  if (!file.isValid() || !file.startTranscoding()) throw new Error(DAMAGED);
  const [width, height, levelCount] = [file.getWidth(), file.getHeight(), file.getLevels()];
  const transcode = (level: number, format: number): Uint8Array<ArrayBuffer> => {
    const out = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, format));
    if (!file.transcodeImage(out, level, 0, 0, format, 0, -1, -1)) throw new Error(DAMAGED);
    return out;
  };
  const pixelsAt = (level: number): Pixels => ({
    width: width >> level || 1,
    height: height >> level || 1,
    rgba: transcode(level, RGBA32),
  });

  // The GPU can neither premultiply a compressed texture nor make its mipmaps.
  const side = Math.max(width, height);
  const fits = !file.getHasAlpha() && levelCount > 1 && width % 4 === 0 && height % 4 === 0 && side <= MAX_SIDE;
  const target = fits && FORMATS.find(({ feature }) => features.includes(feature));
  if (!target) return pixelsAt(0);
  const levels = Array.from({ length: levelCount }, (_, level) => transcode(level, target.id));
  const standIn = pixelsAt(Math.min(levelCount - 1, Math.max(0, Math.ceil(Math.log2(side / STAND_IN_SIDE)))));
  return { ...standIn, compressed: { ...target, width, height, levels } };
}

export const job = defineJob(import.meta.url, run);
