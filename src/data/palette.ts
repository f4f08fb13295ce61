// A palette is a list of packed colours, each for an equal share of the domain. The CPU and the GPU look up the same one.
import { packColor, premultiplied } from '../values/color.js';
import type { Scheme } from './schemes.js';

/** Fine enough that the steepest scheme is within 1/255 of its formula. It is also the limit on `steps` and `colors`. */
export const PALETTE_SIZE = 1024;

/** Through evenly spaced colours, in premultiplied sRGB as a CSS gradient is. */
export function gradientOf(colors: ArrayLike<number>): Scheme {
  const stops = Array.from(colors, (color) => premultiplied(color));
  return (t) => {
    const place = t * (stops.length - 1);
    const [from, to, share] = [stops[Math.floor(place)], stops[Math.ceil(place)], place % 1];
    const part = (at: number): number => from[at] + (to[at] - from[at]) * share;
    const alpha = part(3);
    return packColor(part(0) / alpha, part(1) / alpha, part(2) / alpha, alpha);
  };
}

/** `steps` colours run from one end of the scheme to the other, as from d3's `quantize`. */
export function paletteOf(scheme: Scheme, steps: number | null): Uint32Array {
  if (typeof scheme !== 'function') return Uint32Array.from(scheme.slice(0, steps ?? undefined));
  const place = (at: number): number => (!steps ? (at + 0.5) / PALETTE_SIZE : steps > 1 ? at / (steps - 1) : 0.5);
  return new Uint32Array(steps ?? PALETTE_SIZE).map((_, at) => scheme(place(at)));
}
