// The six primitives. Each fills the unit cube about the origin, and is built on first use.
import type { Vec3 } from '../math/types.js';
import { cross, subtract } from '../math/vectors.js';
import type { Geometry } from './geometry.js';
import { conePatches, cylinderPatches, H, joined, type Patch, SEGMENTS, spherePatches } from './patches.js';

function primitive(build: (segments: number) => Patch[], apex?: Vec3): () => Geometry {
  let geometry: Geometry | undefined;
  return () => (geometry ??= Object.assign(joined(build(SEGMENTS)), { apex }));
}

/** A flat face, counter-clockwise from the bottom left of its image: a quad, or a triangle with its apex last. */
function face(...corners: Vec3[]): Patch {
  const [a, b, c, d] = corners;
  const normal = cross(subtract(b, a), subtract(c, a));
  const us = d ? [0, 1, 1, 0] : [0, 1, 0.5];
  const vertices = corners.map((position, at) => ({ position, normal, uv: [us[at], at < 2 ? 1 : 0] as const }));
  return { vertices, indices: d ? [0, 1, 2, 0, 2, 3] : [0, 1, 2] };
}

const SIDES = [0, 1, 2, 3];

/** The corners of a level square go counter-clockwise from above, from the front left. */
const corner = (index: number, y: number): Vec3 => [[-H, H, H, -H][index % 4], y, [H, H, -H, -H][index % 4]];
const square = (y: number): Vec3[] => SIDES.map((index) => corner(index, y));
const FLOOR = square(-H).reverse();

export const box = primitive(() => {
  const walls = SIDES.map((side) => face(corner(side, -H), corner(side + 1, -H), corner(side + 1, H), corner(side, H)));
  return [...walls, face(...square(H)), face(...FLOOR)];
});

export const plane = primitive(() => [face(...square(0))]);

export const pyramid = primitive(() => {
  const slopes = SIDES.map((side) => face(corner(side, -H), corner(side + 1, -H), [0, H, 0]));
  return [...slopes, face(...FLOOR)];
});

export const sphere = primitive(spherePatches);

export const cylinder = primitive(cylinderPatches);

export const cone = primitive(conePatches, [0, H, 0]);
