// The presets' images, computed on first use. They are all one size, so that they share a draw.
import { memoize } from '../../gpu/memoize.js';
import { clamp } from '../../src/math/vectors.js';
import { CanvasPicture } from '../../src/scene/canvas-picture.js';
import type { Picture } from '../../src/scene/picture.js';

const SIDE = 96;

function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

const lattice = (x: number, y: number): number => Math.abs(Math.sin(x * 127.1 + y * 311.7) * 43_758.5) % 1;

/** Smooth noise from 0 to 1, with features about one unit across. */
function noise(x: number, y: number): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [across, down] = [smoothstep(0, 1, x - left), smoothstep(0, 1, y - top)];
  const row = (at: number): number => lattice(left, at) * (1 - across) + lattice(left + 1, at) * across;
  return row(top) * (1 - down) + row(top + 1) * down;
}

const clouds = (x: number, y: number): number => (4 * noise(x, y) + 2 * noise(2 * x + 7, 2 * y) + noise(4 * x, 4 * y + 7)) / 7;

/** Red, green, blue and alpha from 0 to 1, at a point from -1 to 1 that is `out` from the centre. */
const SHAPES = {
  /** A tongue of flame, tip up. */
  flame(x: number, y: number): number[] {
    const up = (1 - y) / 2;
    const sway = (noise(3, 3.2 * up + 2) - 0.5) * 0.7 * up;
    const breadth = 1.9 * Math.sqrt(up) * (1 - up) ** 1.25;
    const heat = breadth * (0.55 + 0.8 * clouds(3.5 * (x - sway) + 3, 1.1 * y + 9)) - Math.abs(x - sway);
    const core = smoothstep(0.05, 0.6, heat);
    return [1, 0.55 + 0.45 * core, 0.2 + 0.8 * core, smoothstep(0, 0.4, heat) * smoothstep(0, 0.25, up)];
  },
  puff(x: number, y: number, out: number): number[] {
    const billow = clouds(2.4 * x + 20, 2.4 * y + 5);
    const shade = 0.6 + 0.4 * smoothstep(0.25, 0.75, billow);
    return [shade, shade, shade, smoothstep(0, 0.9, 1 - out + (billow - 0.6) * 1.1) * smoothstep(1, 0.75, out)];
  },
  /** Six arms, whose icy blue is what shows on a white page. */
  flake(x: number, y: number, out: number): number[] {
    const offArm = out * Math.abs(Math.sin(Math.asin(Math.sin(3 * Math.atan2(y, x))) / 3));
    const breadth = 0.17 + 0.05 * Math.cos(11 * out - 1);
    const ice = 0.55 + 0.45 * smoothstep(0.05, 0.5, out);
    const alpha = smoothstep(breadth + 0.05, breadth - 0.05, offArm) * smoothstep(1, 0.85, out);
    return [1 - 0.36 * ice, 1 - 0.24 * ice, 1 - 0.08 * ice, alpha];
  },
};

export type Shape = keyof typeof SHAPES;

export const pictureOfShape = memoize((shape: Shape): Picture => {
  const pixels = new ImageData(SIDE, SIDE);
  for (let at = 0; at < SIDE * SIDE; at++) {
    const x = ((at % SIDE) + 0.5) / (SIDE / 2) - 1;
    const y = (Math.floor(at / SIDE) + 0.5) / (SIDE / 2) - 1;
    SHAPES[shape](x, y, Math.hypot(x, y)).forEach((part, index) => (pixels.data[at * 4 + index] = part * 255));
  }
  const picture = new CanvasPicture(SIDE, SIDE);
  picture.source.getContext('2d')!.putImageData(pixels, 0, 0);
  return picture;
});
