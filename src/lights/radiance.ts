// Reads a Radiance (.hdr) image into texels for the GPU.
import { readHdr } from 'hdrify/dist/hdr/readHdr.js';
import { resized } from '../math/arrays.js';
import { createSlices } from '../models/slices.js';

/** Linear light, packed as WebGPU's rgb9e5ufloat. */
export interface Radiance {
  readonly width: number;
  readonly height: number;
  readonly texels: Uint32Array<ArrayBuffer>;
}

/** Larger images are averaged down to no less than this width. */
const WIDTH = 1024;
const BRIGHTEST = 65_000;

function pack(light: readonly number[]): number {
  const parts = light.map((part) => Math.min(part, BRIGHTEST));
  const exponent = Math.max(Math.ceil(Math.log2(Math.max(...parts) / 511)), -24);
  return parts.reduce((word, part, index) => word | (Math.round(part / 2 ** exponent) << (index * 9)), (exponent + 24) << 27);
}

function decode(bytes: Uint8Array, pixelsAt: number): ReturnType<typeof readHdr> {
  // The reader leaves black what a run-length file lacks. Zeros after its end make that an error, and are otherwise not read.
  const runs = bytes[pixelsAt] === 2 && bytes[pixelsAt + 1] === 2;
  try {
    return readHdr(runs ? resized(bytes, bytes.length + 4) : bytes, { headerStrict: false });
  } catch (error) {
    throw new Error(`it is cut short or damaged (${(error as Error).message})`, { cause: error });
  }
}

/** `checkSize` sees the size in the header before anything is decoded. */
export async function readRadiance(bytes: Uint8Array, checkSize: (width: number, height: number) => void): Promise<Radiance> {
  const size = /^ *-Y +(\d+) +\+X +(\d+)\s*\n/m.exec(new TextDecoder('latin1').decode(bytes.subarray(0, 65_536)));
  if (!size) throw new Error('its header gives no size as "-Y height +X width"');
  checkSize(+size[2], +size[1]);
  const image = decode(bytes, size.index + size[0].length);
  const step = Math.max(1, Math.floor(Math.max(image.width, image.height) / WIDTH));
  const [width, height] = [Math.ceil(image.width / step), Math.ceil(image.height / step)];
  const texels = new Uint32Array(width * height);
  const slices = createSlices();
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const light = [0, 0, 0];
      for (let index = 0; index < step * step; index++) {
        const column = Math.min(x * step + (index % step), image.width - 1);
        const at = (Math.min(y * step + Math.floor(index / step), image.height - 1) * image.width + column) * 4;
        for (let part = 0; part < 3; part++) light[part] += image.data[at + part] / step / step;
      }
      texels[y * width + x] = pack(light);
    }
    await slices.breathe();
  }
  return { width, height, texels };
}
