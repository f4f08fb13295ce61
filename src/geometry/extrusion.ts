// A drawing raised from y = 0 to y = 1.
import { boxOf } from '../drawing/ring-tree.js';
import { close, type FillRule, type Ring } from '../drawing/rings.js';
import { Fill } from '../drawing/sweep/fill.js';
import { pooledArray } from '../math/arrays.js';
import { Geometry } from './geometry.js';

/** Walls that meet at less than 20 degrees are parts of one curve. */
const SMOOTH_COSINE = 0.94;

interface Segment {
  readonly x: number;
  readonly z: number;
  /** A unit vector. */
  readonly dx: number;
  readonly dz: number;
  /** How far round its ring it starts. */
  readonly start: number;
  perimeter: number;
  before?: Segment;
  after?: Segment;
}

function segmentsOf(rings: Ring[]): Segment[] {
  const segments: Segment[] = [];
  for (const { points: p } of rings) {
    const first = segments.length;
    let start = 0;
    for (let at = 2; at < p.length; at += 2) {
      const x = p[at - 2],
        z = p[at - 1];
      const length = Math.hypot(p[at] - x, p[at + 1] - z);
      const dx = (p[at] - x) / length,
        dz = (p[at + 1] - z) / length;
      segments.push({ x, z, dx, dz, start, perimeter: 0, before: undefined, after: undefined });
      start += length;
    }
    for (let at = first, before = segments[segments.length - 1]; at < segments.length; before = segments[at++]) {
      before.after = segments[at];
      segments[at].before = before;
      before.perimeter = start;
    }
  }
  return segments;
}

export function extrusion(rings: Ring[], rule: FillRule): Geometry | null {
  rings.forEach(close);
  const { points, triangles, borders } = new Fill(rings, rule);
  if (!triangles.length) return null;
  const { left, top, right, bottom } = boxOf({ points, closed: false });
  const centre = [(left + right) / 2, 0.5, (top + bottom) / 2] as const;

  const count = points.length + (borders.length / 3) * 4;
  const positions = pooledArray(Float32Array, count * 3),
    normals = pooledArray(Float32Array, count * 3),
    uvs = pooledArray(Float32Array, count * 2),
    indices = pooledArray(Uint32Array, (triangles.length + borders.length) * 2);
  let [vertex, corner] = [0, 0];
  /** Adds a point at the bottom, then at the top. */
  const addVertexPair = (x: number, z: number): void => {
    for (let y = 0; y < 2; y++, vertex++) {
      positions[vertex * 3] = x - centre[0];
      positions[vertex * 3 + 1] = y - centre[1];
      positions[vertex * 3 + 2] = z - centre[2];
    }
  };

  for (let at = 0; at < points.length; at += 2) {
    normals[at * 3 + 1] = -1;
    normals[at * 3 + 4] = 1;
    uvs[at * 2] = uvs[at * 2 + 2] = (points[at] - left) / (right - left);
    uvs[at * 2 + 1] = uvs[at * 2 + 3] = (points[at + 1] - top) / (bottom - top);
    addVertexPair(points[at], points[at + 1]);
  }
  // Turning from x toward z faces down.
  for (let at = 0; at < triangles.length; at++) indices[corner++] = triangles[at] * 2;
  for (let at = triangles.length; at--;) indices[corner++] = triangles[at] * 2 + 1;

  const segments = segmentsOf(rings);
  for (let at = 0; at < borders.length; at += 3) {
    const from = borders[at] * 2,
      to = borders[at + 1] * 2;
    const segment = segments[borders[at + 2]];
    const { dx, dz, before, after } = segment;
    const outward = (points[to] - points[from]) * dx + (points[to + 1] - points[from + 1]) * dz > 0 ? 1 : -1;
    indices[corner] = indices[corner + 3] = vertex;
    indices[corner + 1] = vertex + 2;
    indices[corner + 2] = indices[corner + 4] = vertex + 3;
    indices[corner + 5] = vertex + 1;
    corner += 6;
    // Left, then right, as seen from outside.
    for (let end = 0; end < 2; end++) {
      const x = points[end ? from : to],
        z = points[(end ? from : to) + 1];
      const beside = x === segment.x && z === segment.z ? before! : x === after!.x && z === after!.z ? after! : segment;
      const share = +(dx * beside.dx + dz * beside.dz > SMOOTH_COSINE);
      const round = (segment.start + (x - segment.x) * dx + (z - segment.z) * dz) / segment.perimeter;
      normals[vertex * 3] = normals[vertex * 3 + 3] = (dz + beside.dz * share) * outward;
      normals[vertex * 3 + 2] = normals[vertex * 3 + 5] = -(dx + beside.dx * share) * outward;
      uvs[vertex * 2] = uvs[vertex * 2 + 2] = outward > 0 ? 1 - round : round;
      uvs[vertex * 2 + 1] = 1;
      addVertexPair(x, z);
    }
  }
  return new Geometry({ positions, centre, normals, uvs, indices });
}
