// Of open meshes in one space, finds those that together enclose something.
import { determinant, transform } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { BOX } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { findRoot } from '../math/union-find.js';
import { add, cross, dot, subtract } from '../math/vectors.js';
import { boxOfPlaced, type Enclosure, enclosureOf, MAX_LEAK, type Placed } from './enclosure.js';
import { eachTouching } from './touching.js';

/** One that leaks more than `MAX_LEAK` is a sheet, whose section is only a line. */
export interface Solid extends Enclosure {
  readonly rows: readonly number[];
}

interface Part {
  readonly solid: Solid;
  readonly placed: Placed[];
  readonly box: Float64Array;
}

/** So many of the largest pieces may be left out of a solid, such as the floor that it stands on. */
const MAX_LEFT_OUT = 2;
/** Pieces touch across this share of their size. */
const GAP = 0.01;

export const diagonalOf = (box: Float64Array): number => Math.hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]);

/** Groups items whose boxes touch, if `joins` agrees. */
function groupsOf<Item>(items: Item[], own: Float64Array[], joins: (a: number, b: number) => boolean): Item[][] {
  const boxes = new Float64Array(items.length * BOX);
  own.forEach((box, at) => {
    const gap = diagonalOf(box) * GAP;
    for (let side = 0; side < BOX; side++) boxes[at * BOX + side] = box[side] + (side < 3 ? -gap : gap);
  });
  const leaders = [...items.keys()];
  const leaderOf = (at: number): number => findRoot(leaders, at);
  eachTouching(boxes, (a, b) => joins(a, b) && (leaders[leaderOf(a)] = leaderOf(b)));
  const groups = new Map<number, Item[]>();
  items.forEach((item, at) => cached(groups, leaderOf(at), () => []).push(item));
  return [...groups.values()];
}

/** Whether faces look in at the middle of their box, as those of a cavity do. */
function looksIn(placed: Placed[], box: Float64Array): boolean {
  const middle: Vec3 = [(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2];
  let volume = 0;
  for (const [{ positions: p, indices, centre }, matrix] of placed) {
    const corner = (at: number): Vec3 =>
      subtract(transform(matrix, 0, add(centre, [p[indices[at] * 3], p[indices[at] * 3 + 1], p[indices[at] * 3 + 2]])), middle);
    for (let at = 0; at < indices.length; at += 3)
      volume += dot(corner(at), cross(corner(at + 1), corner(at + 2))) * determinant(matrix);
  }
  return volume < 0;
}

/** Parts belong together if they touch, or if some are the walls of a cavity in the rest. */
function clustersOf(parts: Part[]): Part[][] {
  const shells = groupsOf(
    parts,
    parts.map(({ box }) => box),
    () => true,
  );
  const placed = shells.map((shell) => shell.flatMap((part) => part.placed));
  const boxes = placed.map(boxOfPlaced);
  const isCavity = (inner: number, outer: number): boolean =>
    boxes[inner].every((end, side) => end > boxes[outer][side] === side < 3) && looksIn(placed[inner], boxes[inner]);
  return groupsOf(shells, boxes, (a, b) => isCavity(a, b) || isCavity(b, a)).map((group) => group.flat());
}

/** Gives back the solids of parts that need no others, or find none. */
export function merge(parts: Part[], mayLeaveOut = MAX_LEFT_OUT): Solid[] {
  const isWhole = ({ solid }: Part): boolean => solid.leak <= MAX_LEAK;
  if (parts.every(isWhole)) return parts.map(({ solid }) => solid);
  return clustersOf(parts).flatMap((cluster) => {
    const solids = cluster.map(({ solid }) => solid);
    if (cluster.length < 2 || cluster.every(isWhole)) return solids;
    const enclosure = enclosureOf(cluster.flatMap(({ placed }) => placed));
    if (enclosure.leak <= MAX_LEAK) return { rows: solids.flatMap(({ rows }) => rows), ...enclosure };
    if (!mayLeaveOut || cluster.length < 3) return solids;
    const [largest, ...rest] = cluster.sort((a, b) => diagonalOf(b.box) - diagonalOf(a.box));
    return [largest.solid, ...merge(rest, mayLeaveOut - 1)];
  });
}
