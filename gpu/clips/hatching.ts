// Gives neighbouring solids different hatchings, as a draughtsman would.
import { boxOf } from '../../src/drawing/ring-tree.js';
import { cached } from '../../src/math/arrays.js';
import { BOX } from '../../src/math/boxes.js';
import type { Cap } from '../../src/sections/section.js';
import { eachTouching } from '../../src/sections/touching.js';
import { HATCHINGS } from './caps.wgsl.js';

/** Caps are neighbours across this share of the side of their area. */
const GAP = 0.02;

/** For caps in one plane, the largest first. All the caps of one solid share a hatching. */
export function hatchingsOf(caps: readonly Cap[]): number[] {
  const boxes = new Float64Array(caps.length * BOX);
  caps.forEach(({ rings, area }, at) => {
    const { left, top, right, bottom } = boxOf(rings[0]);
    const gap = Math.sqrt(area) * GAP;
    boxes.set([left - gap, top - gap, 0, right + gap, bottom + gap, 0], at * BOX);
  });
  const solids = caps.map(({ row, index = 0 }) => row + index * 2 ** 26);
  const neighbours = new Map<number, [solid: number, contact: number][]>();
  eachTouching(boxes, (a, b) => {
    const overlap = (axis: number): number =>
      Math.min(boxes[a * BOX + axis + 3], boxes[b * BOX + axis + 3]) - Math.max(boxes[a * BOX + axis], boxes[b * BOX + axis]);
    const contact = overlap(0) + overlap(1);
    cached(neighbours, solids[a], () => []).push([solids[b], contact]);
    cached(neighbours, solids[b], () => []).push([solids[a], contact]);
  });
  const chosen = new Map<number, number>();
  const choose = (solid: number): number => {
    const clashes = new Array<number>(HATCHINGS).fill(0);
    for (const [other, contact] of neighbours.get(solid) ?? []) {
      const taken = chosen.get(other);
      if (taken === undefined) continue;
      // The same slant at another spacing is the lesser clash.
      clashes[taken] += contact * 4;
      clashes[taken ^ 2] += contact;
    }
    return clashes.indexOf(Math.min(...clashes));
  };
  return solids.map((solid) => cached(chosen, solid, () => choose(solid)));
}
