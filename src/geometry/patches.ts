// The pieces that primitives are made of. The round ones take a number of segments, so that they can have levels of detail.
import type { Vec2, Vec3 } from '../math/types.js';
import { Geometry } from './geometry.js';

export interface Patch {
  readonly vertices: { position: Vec3; normal: Vec3; uv: Vec2 }[];
  readonly indices: number[];
}

export function joined(patches: Patch[]): Geometry {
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

/** Half of the unit cube. */
export const H = 0.5;
/** Those of a round primitive at full detail. */
export const SEGMENTS = 48;

/** A point of a profile that is turned about Y: its radius and height, and the same two parts of its normal. */
type ProfilePoint = readonly [radius: number, y: number, normalOut: number, normalUp: number];

/** Turns a profile, listed from the top down, about Y. The image's middle faces +Z; on a flat profile it lies as on a plane. */
function lathe(segments: number, ...profile: ProfilePoint[]): Patch {
  const { vertices, indices }: Patch = { vertices: [], indices: [] };
  const flat = profile[0][1] === profile.at(-1)![1];
  profile.forEach(([radius, y, out, up], ring) => {
    for (let step = 0; step <= segments; step++) {
      const turn = ((step % segments) / segments) * 2 * Math.PI;
      const [x, z] = [-Math.sin(turn), -Math.cos(turn)];
      const uv: Vec2 = flat ? [0.5 + x * radius, 0.5 + z * radius * up] : [step / segments, ring / (profile.length - 1)];
      const below = vertices.push({ position: [x * radius, y, z * radius], normal: [x * out, up, z * out], uv }) - 1;
      const above = below - segments - 1;
      if (!ring || step === segments) continue;
      if (radius > 0) indices.push(above, below, below + 1);
      if (profile[ring - 1][0] > 0) indices.push(above, below + 1, above + 1);
    }
  });
  return { vertices, indices };
}

const roundFloor = (segments: number): Patch => lathe(segments, [H, -H, 0, -1], [0, -H, 0, -1]);

export function spherePatches(segments: number): Patch[] {
  const rings = segments / 2;
  const profile = Array.from({ length: rings + 1 }, (_, ring): ProfilePoint => {
    const out = ring % rings && Math.sin((ring / rings) * Math.PI);
    const up = Math.cos((ring / rings) * Math.PI);
    return [out * H, up * H, out, up];
  });
  return [lathe(segments, ...profile)];
}

export const cylinderPatches = (segments: number): Patch[] => [
  lathe(segments, [H, H, 1, 0], [H, -H, 1, 0]),
  lathe(segments, [0, H, 0, 1], [H, H, 0, 1]),
  roundFloor(segments),
];

/** Several rings keep the shading and the image from shearing toward the apex. */
const CONE_PROFILE = [0, 0.25, 0.5, 0.75, 1].map((down): ProfilePoint => [down * H, H - down, 2, 1]);

export const conePatches = (segments: number): Patch[] => [lathe(segments, ...CONE_PROFILE), roundFloor(segments)];
