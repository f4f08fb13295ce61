// Sorts the rings of a section into islands, each with its holes.
import { crossing, ringsNear, ringTree } from '../drawing/ring-tree.js';
import { areaOf, type Ring } from '../drawing/rings.js';
import type { Chain } from './slice.js';

export interface Region {
  /** Its border, then its holes. */
  readonly rings: Chain[];
  /** Within its border. */
  readonly area: number;
}

/** A ring must be this much larger to hold another, so that a pin does not hold the bore that it fills. */
const LARGER = 1.000_01;

export function ringHolds({ points: p }: Ring, x: number, y: number): boolean {
  let winding = 0;
  for (let at = 2; at < p.length; at += 2) winding += crossing(p[at - 2] - x, p[at - 1] - y, p[at] - x, p[at + 1] - y);
  return winding !== 0;
}

export const regionHolds = ({ rings }: Region, x: number, y: number): boolean =>
  rings.every((ring, at) => ringHolds(ring, x, y) === (at === 0));

/** Just inside a ring, since its corners may lie on a neighbour. */
function pointInside({ points: p }: Ring, area: number): [number, number] {
  const step = Math.sign(area) * 1e-4;
  return [(p[0] + p[2]) / 2 - (p[3] - p[1]) * step, (p[1] + p[3]) / 2 + (p[2] - p[0]) * step];
}

/**
 * Holes are the rings that turn clockwise, so that shells may overlap. Where faces are `flipped` that means nothing, and holes
 * are the rings that lie straight inside an island.
 */
export function regionsOf(rings: readonly Chain[], flipped: boolean): Region[] {
  if (rings.length === 1) return [{ rings: [rings[0]], area: Math.abs(areaOf(rings[0])) }];
  const areas = new Map<Ring, number>(rings.map((ring) => [ring, areaOf(ring)]));
  const sizeOf = (ring: Ring): number => Math.abs(areas.get(ring)!);
  const regions = new Map<Ring, Region>();
  let tree;
  for (const ring of rings.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const area = areas.get(ring)!;
    let island: Ring | undefined;
    if (flipped || area < 0) {
      const [x, y] = pointInside(ring, area);
      const around = ringsNear((tree ??= ringTree(rings)), x, y, 0)
        .filter((other) => sizeOf(other) > Math.abs(area) * LARGER && ringHolds(other, x, y))
        .sort((a, b) => sizeOf(a) - sizeOf(b));
      island = flipped ? around[0] : around.find((other) => regions.has(other));
    }
    const region = island && regions.get(island);
    if (region) region.rings.push(ring);
    else regions.set(ring, { rings: [ring], area: Math.abs(area) });
  }
  return [...regions.values()];
}
