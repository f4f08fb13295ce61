// The six primitives. Each fills the unit cube about the origin, and is built on first use.
import type { Vec2, Vec3 } from '../math/types.js';
import { type Builder, primitive } from './builder.js';

const H = 0.5;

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

export const box = primitive((builder) => {
  BASE.forEach((_, side) => builder.face(corner(side, -H), corner(side + 1, -H), corner(side + 1, H), corner(side, H)));
  builder.face(...level(H)).face(...FLOOR);
});

/** A point of a profile that is turned about Y: its radius and height, and the same two parts of its normal. */
type ProfilePoint = readonly [radius: number, y: number, normalOut: number, normalUp: number];

const SEGMENTS = 48;
const SPHERE_RINGS = 24;
const ROUND_FLOOR: ProfilePoint[] = [
  [H, -H, 0, -1],
  [0, -H, 0, -1],
];

/** Turns a profile, listed from the top down, about Y. The image's middle faces +Z; on a flat profile it lies as on a plane. */
function lathe(builder: Builder, profile: readonly ProfilePoint[]): void {
  profile.forEach(([radius, y, out, up], ring) => {
    const flat = profile[0][1] === profile.at(-1)![1];
    for (let step = 0; step <= SEGMENTS; step++) {
      const turn = ((step % SEGMENTS) / SEGMENTS) * 2 * Math.PI;
      const x = -Math.sin(turn),
        z = -Math.cos(turn);
      const uv: Vec2 = flat ? [0.5 + x * radius, 0.5 + z * radius * up] : [step / SEGMENTS, ring / (profile.length - 1)];
      const below = builder.vertex([x * radius, y, z * radius], [x * out, up, z * out], uv);
      const above = below - SEGMENTS - 1;
      if (!ring || step === SEGMENTS) continue;
      if (radius > 0) builder.indices.push(above, below, below + 1);
      if (profile[ring - 1][0] > 0) builder.indices.push(above, below + 1, above + 1);
    }
  });
}

export const plane = primitive((builder) => builder.face(...level(0)));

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
  lathe(builder, profile);
});

export const cylinder = primitive((builder) => {
  lathe(builder, [
    [H, H, 1, 0],
    [H, -H, 1, 0],
  ]);
  lathe(builder, [
    [0, H, 0, 1],
    [H, H, 0, 1],
  ]);
  lathe(builder, ROUND_FLOOR);
});

export const cone = primitive((builder) => {
  // Several rings keep the shading and the image from shearing toward the apex.
  lathe(
    builder,
    [0, 0.25, 0.5, 0.75, 1].map((down) => [down * H, H - down, 2, 1]),
  );
  lathe(builder, ROUND_FLOOR);
});
