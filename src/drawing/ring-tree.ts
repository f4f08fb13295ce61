// A hierarchy of boxes over a drawing's rings, so that a question about one place visits only the rings near it.
import type { Ring } from './rings.js';

export interface RingNode {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  /** The first node that is not below this one. */
  readonly next: number;
  /** Only a leaf has one. */
  readonly ring?: Ring;
}

type Box = Omit<RingNode, 'next'>;

export function boxOf(ring: Ring): Box {
  const { points } = ring;
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < points.length; at += 2) {
    left = Math.min(left, points[at]);
    right = Math.max(right, points[at]);
    top = Math.min(top, points[at + 1]);
    bottom = Math.max(bottom, points[at + 1]);
  }
  return { left, top, right, bottom, ring };
}

/** Beyond this depth nodes are halved by count, so that no drawing makes the tree deep. */
const MAX_SPATIAL_DEPTH = 32;

/** The nodes in depth-first order, the root first. */
export function ringTree(rings: readonly Ring[]): RingNode[] {
  const nodes: RingNode[] = [];
  const build = (boxes: Box[], depth: number): void => {
    const node = { ...boxes[0], next: 0 };
    nodes.push(node);
    if (boxes.length > 1) {
      node.ring = undefined;
      for (const { left, top, right, bottom } of boxes) {
        node.left = Math.min(node.left, left);
        node.top = Math.min(node.top, top);
        node.right = Math.max(node.right, right);
        node.bottom = Math.max(node.bottom, bottom);
      }
      const wide = node.right - node.left > node.bottom - node.top;
      const middle = (box: Box): number => (wide ? box.left + box.right : box.top + box.bottom);
      let halves: Box[][] = [[], []];
      for (const box of boxes) halves[+(middle(box) > middle(node))].push(box);
      if (!halves[0].length || !halves[1].length || depth > MAX_SPATIAL_DEPTH) {
        boxes.sort((a, b) => middle(a) - middle(b));
        halves = [boxes.splice(0, boxes.length >> 1), boxes];
      }
      for (const half of halves) build(half, depth + 1);
    }
    node.next = nodes.length;
  };
  if (rings.length) build(rings.map(boxOf), 0);
  return nodes;
}

/** The rings whose boxes come within `reach` of a point. */
export function ringsNear(nodes: readonly RingNode[], x: number, y: number, reach: number): Ring[] {
  const rings: Ring[] = [];
  for (let index = 0; index < nodes.length;) {
    const { left, top, right, bottom, ring, next } = nodes[index];
    const near = x >= left - reach && x <= right + reach && y >= top - reach && y <= bottom + reach;
    if (near && ring) rings.push(ring);
    index = near ? index + 1 : next;
  }
  return rings;
}

/** What the segment from a to b adds to the winding number of the origin. */
export const crossing = (ax: number, ay: number, bx: number, by: number): number =>
  ay > 0 !== by > 0 && (ax * by - ay * bx) * (by - ay) > 0 ? Math.sign(by - ay) : 0;
