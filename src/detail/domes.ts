// A sphere looks the same from every side, so the half that faces the eye can stand for it. That has the same rim from everywhere,
// and so spends its triangles where they show most.
import { H, joined, type Patch, SEGMENTS } from '../geometry/patches.js';
import type { Vec3 } from '../math/types.js';
import { cross, dot, scale, subtract } from '../math/vectors.js';
import { normalized } from '../math/affine.js';
import type { RoundLevel } from './level.js';

/** Of a polygon in the unit circle. A rim is always seen square on, and is grown to the full sphere's. */
const areaOf = (segments: number): number => (segments / 2) * Math.sin((2 * Math.PI) / segments);

/** Rings about +Z with so many vertices each, from the rim inward, and then the pole. */
function domeOf(rings: readonly number[], growth: number): Patch {
  const { vertices, indices }: Patch = { vertices: [], indices: [] };
  [...rings, 1].forEach((count, ring) => {
    const [first, outer] = [vertices.length, rings[ring - 1]];
    const latitude = ((ring / rings.length) * Math.PI) / 2;
    const radius = H * (ring ? growth : Math.sqrt(areaOf(SEGMENTS) / areaOf(count)));
    for (let step = 0; step < count; step++) {
      const turn = (step / count) * 2 * Math.PI;
      const normal: Vec3 = [Math.cos(turn) * Math.cos(latitude), Math.sin(turn) * Math.cos(latitude), Math.sin(latitude)];
      vertices.push({ position: scale(normal, radius), normal, uv: [0, 0] });
    }
    // Walks round both rings, always along the one whose next side is reached sooner.
    for (let out = 0, inner = 0; ring && (out < outer || (count > 1 && inner < count));) {
      const corners = [first + (inner % count), first - outer + (out % outer)];
      const isOuter = count === 1 || (out + 0.5) / outer < (inner + 0.5) / count;
      indices.push(...corners, isOuter ? first - outer + (++out % outer) : first + (++inner % count));
    }
  });
  return { vertices, indices };
}

/** How near the planes of its faces come to the centre, as a share of the radius. */
function inradiusOf({ vertices, indices }: Patch): number {
  let least = Infinity;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = indices.slice(at, at + 3).map((index) => vertices[index].position);
    least = Math.min(least, dot(a, normalized(cross(subtract(b, a), subtract(c, a)))) / H);
  }
  return least;
}

export function domeLevel(rings: readonly number[]): RoundLevel {
  // Corners lie as far outside the sphere as faces do inside it.
  const growth = 2 / (1 + inradiusOf(domeOf(rings, 1)));
  const dome = domeOf(rings, growth);
  const geometry = Object.assign(joined([dome]), { pivot: [0, 0, 0] });
  return { geometry, indices: geometry.indices, error: H * Math.max(growth - 1, 1 - inradiusOf(dome)), isDome: true };
}
