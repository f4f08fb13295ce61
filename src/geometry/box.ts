// The box, and the corners that other primitives share with it.
import type { Vec3 } from '../math/types.js';
import { primitive } from './builder.js';

export const H = 0.5;

/** The corners of the base as x and z, counter-clockwise from above, from the front left. */
export const BASE = [
  [-H, H],
  [H, H],
  [H, -H],
  [-H, -H],
];
export const corner = (index: number, y: number): Vec3 => [BASE[index % 4][0], y, BASE[index % 4][1]];
export const level = (y: number): Vec3[] => BASE.map((_, index) => corner(index, y));
export const FLOOR = level(-H).reverse();

export const box = primitive((builder) => {
  BASE.forEach((_, side) => builder.face(corner(side, -H), corner(side + 1, -H), corner(side + 1, H), corner(side, H)));
  builder.face(...level(H)).face(...FLOOR);
});

/** Which of the box's faces look up X, Y and Z, and which look down them. */
export const BOX_FACES = { up: [1, 4, 0], down: [3, 5, 2] };
