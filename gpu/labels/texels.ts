// Turns a canvas's pixels into texels. Colours are averaged and premultiplied in linear light, as a sampler of an sRGB texture expects.
import { toLinear, toSrgb } from '../../src/values/color.js';

const LINEAR_STEPS = 4095;
export const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => toLinear(byte / 255));
const SRGB = Uint8Array.from({ length: LINEAR_STEPS + 1 }, (_, step) => Math.round(255 * toSrgb(step / LINEAR_STEPS)));
export const toSrgbByte = (linear: number): number => SRGB[Math.round(linear * LINEAR_STEPS)];

export function alphaTexels({ data }: ImageData): Uint8Array<ArrayBuffer> {
  const texels = new Uint8Array(data.length / 4);
  for (let at = 0; at < texels.length; at++) texels[at] = data[at * 4 + 3];
  return texels;
}

export function colorTexels({ data }: ImageData): Uint8Array<ArrayBuffer> {
  const texels = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++)
    texels[at] = (at & 3) === 3 ? data[at] : toSrgbByte((LINEAR[data[at]] * data[at | 3]) / 255);
  return texels;
}
