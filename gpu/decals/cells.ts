// A drawing as the shader walks it, in cells of four floats measured from the decal's pivot.
//
// First come the nodes of its ring tree, two cells each: the box; then the next node's cell, the ring's first cell (0 for a
// branch), its count of segments (negative if closed) and the area within. Then each ring's points: x, y, deviation and the
// length so far. A triangle with uvs is followed by two cells, for u and v: its change with x and y, and its first value.
//
// A ring's points are their own hierarchy, a strip tree (Ballard 1981). The point whose number's lowest set bit is `half` is
// the middle of the run from `half` before it to `half` after it. Its deviation is how far that run lies from its chord.
import { triangleUv } from '../../src/decals/coverage.js';
import type { Drawing } from '../../src/decals/paint.js';
import { areaOf, type Ring } from '../../src/drawing/rings.js';
import type { Vec3 } from '../../src/math/types.js';
import { clamp } from '../../src/math/vectors.js';

const cellsOf = ({ points, uvs }: Ring): number => points.length / 2 + (uvs ? 2 : 0);

export const countCells = ({ nodes }: Drawing): number =>
  nodes.reduce((sum, { ring }) => sum + 2 + (ring ? cellsOf(ring) : 0), 0);

function distanceToChord(p: number[], point: number, from: number, to: number): number {
  const dx = p[to * 2] - p[from * 2],
    dy = p[to * 2 + 1] - p[from * 2 + 1];
  const x = p[point * 2] - p[from * 2],
    y = p[point * 2 + 1] - p[from * 2 + 1];
  const t = clamp((x * dx + y * dy) / (dx * dx + dy * dy) || 0, 0, 1);
  return Math.sqrt((x - dx * t) ** 2 + (y - dy * t) ** 2);
}

function writeRing(out: Float32Array, start: number, ring: Ring, pivot: Vec3): void {
  const p = ring.points;
  const last = p.length / 2 - 1;
  for (let point = 0, length = 0; point <= last; point++) {
    if (point) length += Math.sqrt((p[point * 2] - p[point * 2 - 2]) ** 2 + (p[point * 2 + 1] - p[point * 2 - 1]) ** 2);
    out[start + point * 4] = p[point * 2] - pivot[0];
    out[start + point * 4 + 1] = p[point * 2 + 1] - pivot[2];
    out[start + point * 4 + 2] = 0;
    out[start + point * 4 + 3] = length;
  }
  // Exact deviations take n log n steps. Summing the children's would be quicker here, but sends every pixel deeper.
  for (let half = 1; half < last; half *= 2) {
    for (let middle = half; middle < last; middle += half * 2) {
      const from = middle - half,
        to = Math.min(middle + half, last);
      let deviation = 0;
      for (let point = from + 1; point < to; point++) deviation = Math.max(deviation, distanceToChord(p, point, from, to));
      out[start + middle * 4 + 2] = deviation;
    }
  }
  if (!ring.uvs) return;
  const [x, y] = p;
  const [first, right, down] = [triangleUv(ring, x, y), triangleUv(ring, x + 1, y), triangleUv(ring, x, y + 1)];
  for (const part of [0, 1])
    out.set([right[part] - first[part], down[part] - first[part], first[part]], start + (last + 1 + part) * 4);
}

export function writeCells(out: Float32Array, { nodes, triangles }: Drawing, pivot: Vec3): void {
  let free = nodes.length * 2;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { left, top, right, bottom, next, ring } = nodes[index];
    const at = index * 8;
    // A branch's second child follows all that is below its first.
    const area = ring ? areaOf(ring) : out[at + 15] + out[nodes[index + 1].next * 8 + 7];
    const segments = ring ? (ring.points.length / 2 - 1) * (ring.closed ? -1 : 1) : 0;
    out.set([left - pivot[0], top - pivot[2], right - pivot[0], bottom - pivot[2]], at);
    out.set([next * 2, ring ? free : 0, segments, triangles ? Math.abs(area) : area], at + 4);
    if (!ring) continue;
    writeRing(out, free * 4, ring, pivot);
    free += cellsOf(ring);
  }
}
