// The six primitives. Each fills the unit cube about the origin, and is built on first use.
import type { Vec3 } from '../math/types.js';
import { Builder, type ProfilePoint } from './builder.js';
import type { Geometry } from './geometry.js';

const H = 0.5;
const SEGMENTS = 48;
const SPHERE_RINGS = 24;
/** The corners of the base as x and z, counter-clockwise from above, from the front left. */
const BASE = [
  [-H, H],
  [H, H],
  [H, -H],
  [-H, -H],
];
const corner = (index: number, y: number): Vec3 => [BASE[index % 4][0], y, BASE[index % 4][1]];
const level = (y: number): Vec3[] => BASE.map((_, index) => corner(index, y));
const FLOOR = level(-H).reverse();
const ROUND_FLOOR: ProfilePoint[] = [
  [H, -H, 0, -1],
  [0, -H, 0, -1],
];

function primitive(build: (builder: Builder) => void): () => Geometry {
  let geometry: Geometry | undefined;
  return () => {
    if (geometry) return geometry;
    const builder = new Builder();
    build(builder);
    return (geometry = builder.build());
  };
}

export const plane = primitive((builder) => builder.face(...level(0)));

export const box = primitive((builder) => {
  BASE.forEach((_, side) => builder.face(corner(side, -H), corner(side + 1, -H), corner(side + 1, H), corner(side, H)));
  builder.face(...level(H)).face(...FLOOR);
});

/** Which of the box's faces look up X, Y and Z, and which look down them. */
export const BOX_FACES = { up: [1, 4, 0], down: [3, 5, 2] };

export const pyramid = primitive((builder) => {
  BASE.forEach((_, side) => builder.face(corner(side, -H), corner(side + 1, -H), [0, H, 0]));
  builder.face(...FLOOR);
});

export const sphere = primitive((builder) => {
  const profile = Array.from({ length: SPHERE_RINGS + 1 }, (_, ring): ProfilePoint => {
    const out = ring % SPHERE_RINGS && Math.sin((ring / SPHERE_RINGS) * Math.PI);
    const up = Math.cos((ring / SPHERE_RINGS) * Math.PI);
    return [out * H, up * H, out, up];
  });
  builder.lathe(SEGMENTS, profile);
});

export const cylinder = primitive((builder) =>
  builder
    .lathe(SEGMENTS, [
      [H, H, 1, 0],
      [H, -H, 1, 0],
    ])
    .lathe(SEGMENTS, [
      [0, H, 0, 1],
      [H, H, 0, 1],
    ])
    .lathe(SEGMENTS, ROUND_FLOOR),
);

// Several rings keep the shading and the image from shearing toward the apex.
export const cone = primitive((builder) =>
  builder
    .lathe(
      SEGMENTS,
      [0, 0.25, 0.5, 0.75, 1].map((down) => [down * H, H - down, 2, 1]),
    )
    .lathe(SEGMENTS, ROUND_FLOOR),
);
