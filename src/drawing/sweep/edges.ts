// The edges that a sweep line crosses, from left to right, as a skip list.
import type { Monotone } from './monotone.js';

export interface Point {
  readonly x: number;
  readonly y: number;
  /** The two edges that meet or cross here. */
  first?: Edge;
  second?: Edge;
  /** Its number in the result, or -1 until something uses it. */
  index: number;
}

export class Edge {
  /** For each level of the list. */
  readonly next: (Edge | undefined)[] = [];
  readonly previous: Edge[] = [];
  /** The winding number to its right. */
  winding = 0;
  /** If that is filled, its unfinished part: two of them where two regions have just merged. */
  parts?: Monotone[];
  active = false;
  /** The last point at which the sweep met it. */
  met?: Point;

  constructor(
    /** It moves down to each point that the edge is cut at. */
    public top: Point,
    readonly bottom: Point,
    /** 1 if its ring runs from top to bottom, else -1. */
    readonly direction: number,
    /** Its number among the segments of all rings. */
    readonly segment: number,
  ) {}
}

/** Positive where `point` is to the right of the line from `top` to `bottom`. */
export const side = (top: Point, bottom: Point, point: Point): number =>
  (point.x - top.x) * (bottom.y - top.y) - (point.y - top.y) * (bottom.x - top.x);

export const sideOf = ({ top, bottom }: Edge, point: Point): number => side(top, bottom, point);

export const coincide = (a: Point, b: Point): boolean => a.x === b.x && a.y === b.y;

/** The last edge to the left of a point, or else `head`. */
export function leftOf(head: Edge, point: Point): Edge {
  let link = head;
  for (let level = head.next.length - 1; level >= 0; level--) {
    for (let edge; (edge = link.next[level]) && sideOf(edge, point) > 0;) link = edge;
  }
  return link;
}

export function insertAfter(left: Edge, edge: Edge): void {
  const levels = 1 + (Math.clz32(Math.imul(edge.segment + 1, 0x9e3779b1)) >> 1);
  for (let level = 0; level < levels; level++) {
    // Only the head has no `previous`, and it stands on every level.
    while (left.previous.length && left.previous.length <= level) left = left.previous[level - 1];
    const right = (edge.next[level] = left.next[level]);
    if (right) right.previous[level] = edge;
    edge.previous[level] = left;
    left.next[level] = edge;
  }
  edge.active = true;
}

export function remove(edge: Edge): void {
  const { next, previous } = edge;
  for (let level = 0; level < previous.length; level++) {
    const right = (previous[level].next[level] = next[level]);
    if (right) right.previous[level] = previous[level];
  }
  edge.active = false;
}
