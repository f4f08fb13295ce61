// The six primitives. Each fills the unit cube about the origin, and is built on first use.
import type { Vec2, Vec3 } from '../math/types.js';
import { cross, subtract } from '../math/vectors.js';
import { Geometry } from './geometry.js';

interface Patch {
  readonly vertices: { position: Vec3; normal: Vec3; uv: Vec2 }[];
  readonly indices: number[];
}

function joined(patches: Patch[]): Geometry {
  const { vertices, indices }: Patch = { vertices: [], indices: [] };
  for (const patch of patches) {
    for (const index of patch.indices) indices.push(vertices.length + index);
    vertices.push(...patch.vertices);
  }
  const list = (name: 'position' | 'normal' | 'uv'): Float32Array => new Float32Array(vertices.flatMap((vertex) => vertex[name]));
  const [positions, normals, uvs] = [list('position'), list('normal'), list('uv')];
  const geometry = new Geometry({ positions, normals, uvs, indices: new Uint32Array(indices), common: true });
  geometry.convex = true;
  return geometry;
}

function primitive(build: () => Patch[], apex?: Vec3): () => Geometry {
  let geometry: Geometry | undefined;
  return () => (geometry ??= Object.assign(joined(build()), { apex }));
}

/** A flat face, counter-clockwise from the bottom left of its image: a quad, or a triangle with its apex last. */
function face(...corners: Vec3[]): Patch {
  const [a, b, c, d] = corners;
  const normal = cross(subtract(b, a), subtract(c, a));
  const us = d ? [0, 1, 1, 0] : [0, 1, 0.5];
  const vertices = corners.map((position, at) => ({ position, normal, uv: [us[at], at < 2 ? 1 : 0] as const }));
  return { vertices, indices: d ? [0, 1, 2, 0, 2, 3] : [0, 1, 2] };
}

const H = 0.5;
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

/** A point of a profile that is turned about Y: its radius and height, and the same two parts of its normal. */
type ProfilePoint = readonly [radius: number, y: number, normalOut: number, normalUp: number];

const SEGMENTS = 48;
const SPHERE_RINGS = 24;

/** Turns a profile, listed from the top down, about Y. The image's middle faces +Z; on a flat profile it lies as on a plane. */
function lathe(...profile: ProfilePoint[]): Patch {
  const { vertices, indices }: Patch = { vertices: [], indices: [] };
  const flat = profile[0][1] === profile.at(-1)![1];
  profile.forEach(([radius, y, out, up], ring) => {
    for (let step = 0; step <= SEGMENTS; step++) {
      const turn = ((step % SEGMENTS) / SEGMENTS) * 2 * Math.PI;
      const [x, z] = [-Math.sin(turn), -Math.cos(turn)];
      const uv: Vec2 = flat ? [0.5 + x * radius, 0.5 + z * radius * up] : [step / SEGMENTS, ring / (profile.length - 1)];
      const below = vertices.push({ position: [x * radius, y, z * radius], normal: [x * out, up, z * out], uv }) - 1;
      const above = below - SEGMENTS - 1;
      if (!ring || step === SEGMENTS) continue;
      if (radius > 0) indices.push(above, below, below + 1);
      if (profile[ring - 1][0] > 0) indices.push(above, below + 1, above + 1);
    }
  });
  return { vertices, indices };
}

const roundFloor = (): Patch => lathe([H, -H, 0, -1], [0, -H, 0, -1]);

export const sphere = primitive(() => {
  const profile = Array.from({ length: SPHERE_RINGS + 1 }, (_, ring): ProfilePoint => {
    const out = ring % SPHERE_RINGS && Math.sin((ring / SPHERE_RINGS) * Math.PI);
    const up = Math.cos((ring / SPHERE_RINGS) * Math.PI);
    return [out * H, up * H, out, up];
  });
  return [lathe(...profile)];
});

export const cylinder = primitive(() => [lathe([H, H, 1, 0], [H, -H, 1, 0]), lathe([0, H, 0, 1], [H, H, 0, 1]), roundFloor()]);

/** Several rings keep the shading and the image from shearing toward the apex. */
const CONE_PROFILE = [0, 0.25, 0.5, 0.75, 1].map((down): ProfilePoint => [down * H, H - down, 2, 1]);

export const cone = primitive(() => [lathe(...CONE_PROFILE), roundFloor()], [0, H, 0]);
