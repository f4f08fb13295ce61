// Sorts the rings of a section into islands, each with its holes.
import { crossing, ringsNear, ringTree } from '../drawing/ring-tree.js';
import { areaOf, type Ring } from '../drawing/rings.js';
import { Fill } from '../drawing/sweep/fill.js';
import { type Chain, keyOfPoint } from './slice.js';

export interface Region {
  /** Its border, then its holes. */
  readonly rings: Chain[];
  /** Within its border. */
  readonly area: number;
}

/** A ring must be this much larger to hold another, so that a pin does not hold the bore that it fills. */
const LARGER = 1.000_01;

function ringHolds({ points: p }: Ring, x: number, y: number): boolean {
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
function nestRings(rings: readonly Chain[], flipped: boolean): Region[] {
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

/** Some exporters save every face twice, once each way. Rings that turn opposite ways then share corners, as a thin wall's do not. */
function areDoubled(rings: readonly Ring[]): boolean {
  const [islands, holes] = [new Set<number>(), [] as number[]];
  for (const ring of rings) {
    const isHole = areaOf(ring) < 0;
    for (let at = 2; at < ring.points.length; at += 2) {
      const key = keyOfPoint(ring.points[at], ring.points[at + 1]);
      if (isHole) holes.push(key);
      else islands.add(key);
    }
  }
  return holes.filter((key) => islands.has(key)).length * 4 > holes.length;
}

/** The regions that the closed ones of a solid's chains enclose. */
export function regionsOf(chains: readonly Chain[], size: number, flipped: boolean, doubleSided: boolean): Region[] {
  let sum = 0;
  let total = 0;
  const rings = chains.filter((chain) => {
    const area = chain.closed ? areaOf(chain) : 0;
    sum += area;
    total += Math.abs(area);
    return Math.abs(area) > (size * 1e-7) ** 2;
  });
  if (!flipped && Math.abs(sum) < total * 0.05 && areDoubled(rings))
    return nestRings(
      rings.filter((ring) => areaOf(ring) > 0),
      true,
    );
  // Faces that all look in are a room, which is seen from outside through its nearer walls.
  return sum > 0 || flipped || doubleSided ? nestRings(rings, flipped || sum < 0) : [];
}

/** Whether a ring turns only one way, and goes round only once. */
function isConvex({ points: p }: Ring): boolean {
  const last = p.length - 2;
  let turns = 0;
  let reversals = 0;
  for (let at = 0, before = last - 2; at < last; before = at, at += 2) {
    const inX = p[at] - p[before],
      outX = p[at + 2] - p[at];
    turns += Math.sign(inX * (p[at + 3] - p[at + 1]) - (p[at + 1] - p[before + 1]) * outX);
    if (inX > 0 !== outX > 0) reversals++;
  }
  return Math.abs(turns) === last / 2 && reversals <= 2;
}

/** Most regions are convex, and a fan fills them. */
export function fillOf({ rings }: Region): Pick<Fill, 'points' | 'triangles'> {
  if (rings.length > 1 || !isConvex(rings[0])) {
    const { points, triangles } = new Fill(rings, 'evenodd');
    return { points, triangles };
  }
  const { points } = rings[0];
  const triangles: number[] = [];
  for (let corner = 2; corner < points.length / 2 - 1; corner++) triangles.push(0, corner - 1, corner);
  return { points, triangles };
}
