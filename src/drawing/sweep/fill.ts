// Triangulates what a drawing fills, by a sweep line in n log n steps. Its rings may nest, touch and cross.
import { formatCount } from '../../values/kinds.js';
import { type FillRule, MAX_DRAWING_POINTS, type Ring } from '../rings.js';
import { coincide, Edge, insertAfter, leftOf, type Point, remove, side, sideOf } from './edges.js';
import { type AddTriangle, LEFT, Monotone, RIGHT } from './monotone.js';

/** The sweep line has a slope that no drawn edge has, so that rounding never puts an edge's points out of order. */
const SLOPE = 0.37281946503;

/** Products of coordinates must not overflow, and the GPU's floats end not far above this. */
const MAX_COORDINATE = 1e30;

const MAX_FAN_CORNERS = 8;

/** From differences, which are exact for points that nearly coincide. */
const compare = (a: Point, b: Point): number => a.y - b.y + (a.x - b.x) * SLOPE || a.x - b.x;

const pointAt = (x: number, y: number, first?: Edge, second?: Edge): Point => ({ x, y, first, second, index: -1 });
const NOWHERE = pointAt(NaN, NaN);

export class Fill {
  /** Pairs. */
  readonly points: number[] = [];
  /** Each turns from x toward y. */
  readonly triangles: number[] = [];
  /** For each piece of the border: two points, in the order that keeps the fill as a triangle does, and the segment that it is from. */
  readonly borders: number[] = [];
  /** The head of the list, which stands left of every edge. */
  readonly #head = new Edge(NOWHERE, NOWHERE, 0, -1);
  /** The rings' points and the crossings that are known, each with the next to come at its end. */
  readonly #corners: Point[] = [];
  readonly #crossings: Point[] = [];
  /** A winding number is filled if it has any of these bits. */
  readonly #mask: number;
  #pieces = 0;

  /** The rings must be closed. */
  constructor(rings: readonly Ring[], rule: FillRule) {
    const corners = this.#corners;
    this.#mask = rule === 'evenodd' ? 1 : -1;
    for (const { points } of rings) {
      if (!points.every((part) => Math.abs(part) <= MAX_COORDINATE)) throw new RangeError('the limit is 1e30 for a coordinate');
      if (rings.length === 1 && this.#fan(points)) return;
      this.#addRing(points);
    }
    corners.sort((a, b) => compare(b, a));
    const crossings = this.#crossings;
    const nextQueue = (): Point[] => (crossings.length && compare(crossings.at(-1)!, corners.at(-1)!) <= 0 ? crossings : corners);
    while (corners.length) {
      const point = nextQueue().pop()!;
      const edges = [point.first!, point.second!];
      for (let queue; corners.length && coincide((queue = nextQueue())[queue.length - 1], point);) {
        const { first, second } = queue.pop()!;
        edges.push(first!, second!);
      }
      this.#sweepPast(point, edges);
    }
  }

  /** Most footprints are convex, with a few corners, and need no sweep. False for any other. */
  #fan(p: number[]): boolean {
    const count = p.length / 2 - 1;
    if (count < 3 || count > MAX_FAN_CORNERS) return false;
    const turn = (from: number, to: number): number =>
      (p[from + 2] - p[from]) * (p[to + 1] - p[from + 1]) - (p[from + 3] - p[from + 1]) * (p[to] - p[from]);
    const way = Math.sign(turn(0, 4));
    // Every other corner is on the same side of each edge.
    for (let edge = 0; edge < count; edge++) {
      for (let other = 2; other < count; other++) if (!(turn(edge * 2, ((edge + other) % count) * 2) * way > 0)) return false;
    }
    const forward = +(way > 0);
    for (let at = 0; at < count; at++) {
      this.points.push(p[at * 2], p[at * 2 + 1]);
      this.borders.push((at + 1 - forward) % count, (at + forward) % count, at);
      if (at > 1) this.triangles.push(0, at - forward, at - 1 + forward);
    }
    return true;
  }

  #addRing(points: number[]): void {
    const corners = this.#corners;
    const start = corners.length;
    for (let at = 2; at < points.length; at += 2) corners.push(pointAt(points[at - 2], points[at - 1]));
    for (let segment = start; segment < corners.length; segment++) {
      const from = corners[segment],
        to = corners[segment + 1 < corners.length ? segment + 1 : start];
      from.first = to.second = compare(from, to) < 0 ? new Edge(from, to, 1, segment) : new Edge(to, from, -1, segment);
    }
  }

  #indexOf(point: Point): number {
    if (point.index < 0) point.index = this.points.push(point.x, point.y) / 2 - 1;
    return point.index;
  }

  readonly #addTriangle: AddTriangle = (a, b, c) => {
    const turn = side(a, b, c);
    if (turn) this.triangles.push(this.#indexOf(a), this.#indexOf(turn < 0 ? b : c), this.#indexOf(turn < 0 ? c : b));
  };

  /** Moves the sweep past a point. Every edge that reaches it is cut there, and those that go on are put in order afresh. */
  #sweepPast(point: Point, edges: Edge[]): void {
    const left = this.#markEdgesAt(point, edges);
    const leaving = edges.filter((edge) => !edge.met && coincide(edge.top, point));
    let { parts, winding } = left;
    const touched = left.next[0]?.met === point;
    if (!touched && parts?.length === 1) parts = parts[0].split();
    const leftPart = parts?.[0].add(point, RIGHT);
    if (touched) parts?.[1]?.end(point);

    for (let edge = left.next[0]; edge?.met === point; edge = edge.next[0]) {
      if (++this.#pieces > MAX_DRAWING_POINTS)
        throw new RangeError(`the limit is ${formatCount(MAX_DRAWING_POINTS)} points, counting two for each crossing`);
      const after = edge.next[0]?.met === point ? edge.next[0] : undefined;
      ({ parts } = edge);
      if (after) parts?.at(-1)!.end(point);
      if (parts?.[1]) parts[0].end(point);
      // Edges that lie on one another are one border, or none.
      if (!after || !coincide(after.top, edge.top)) {
        this.#addBorder(edge, point, winding);
        ({ winding } = edge);
      }
      remove(edge);
      if (!coincide(edge.bottom, point)) leaving.push(edge);
    }
    const rightPart = parts?.at(-1)!.add(point, LEFT);

    left.parts = leftPart && (leaving.length ? [leftPart] : [leftPart, rightPart!]);
    if (leaving.length > 1) leaving.sort((a, b) => side(point, b.bottom, a.bottom));
    let last = left;
    for (const edge of leaving) {
      edge.top = edge.met = point;
      edge.winding = last.winding + edge.direction;
      const isLast = edge === leaving[leaving.length - 1];
      edge.parts = edge.winding & this.#mask ? [isLast ? rightPart! : new Monotone(point, this.#addTriangle)] : undefined;
      insertAfter(last, edge);
      last = edge;
    }
    this.#queueCrossing(left, point);
    if (last !== left) this.#queueCrossing(last, point);
  }

  /** Marks the run of edges that reach a point: `edges`, any that rounding has put between them, and any through it. Returns the edge to its left. */
  #markEdgesAt(point: Point, edges: Edge[]): Edge {
    let left = edges.find((edge) => edge.active)?.previous[0] ?? leftOf(this.#head, point);
    let right = left.next[0];
    const takeLeft = (): void => {
      left.met = point;
      [left] = left.previous;
    };
    const takeRight = (): void => {
      right!.met = point;
      [right] = right!.next;
    };
    for (const edge of edges) {
      if (!edge.active || edge.met === point) continue;
      let before: Edge | undefined = left;
      for (let after = right; before !== edge && after !== edge; after = after?.next[0]) before = before?.previous[0];
      while (edge.met !== point) (before === edge ? takeLeft : takeRight)();
    }
    while (left !== this.#head && sideOf(left, point) <= 0) takeLeft();
    while (right && sideOf(right, point) >= 0) takeRight();
    return left;
  }

  #addBorder({ top, winding, segment }: Edge, bottom: Point, windingLeft: number): void {
    const fillsRight = !!(winding & this.#mask);
    if (fillsRight === !!(windingLeft & this.#mask) || coincide(top, bottom)) return;
    this.borders.push(this.#indexOf(fillsRight ? bottom : top), this.#indexOf(fillsRight ? top : bottom), segment);
  }

  /** Queues the place where an edge crosses the one to its right, if it does. */
  #queueCrossing(left: Edge, now: Point): void {
    const right = left.next[0];
    if (left === this.#head || !right) return;
    const short = compare(left.bottom, right.bottom) < 0 ? left : right;
    const [long, wrongSide] = short === left ? [right, RIGHT] : [left, LEFT];
    const { top, bottom } = short;
    const past = sideOf(long, bottom) * wrongSide;
    if (!(past > 0)) return;
    const before = Math.max(-sideOf(long, top) * wrongSide, 0);
    const share = before / (before + past);
    let point = pointAt(top.x + (bottom.x - top.x) * share, top.y + (bottom.y - top.y) * share, left, right);
    const limit = compare(point, now) > 0 ? compare(point, bottom) > 0 && bottom : now;
    if (limit) point = pointAt(limit.x, limit.y, left, right);
    let low = 0;
    for (let high = this.#crossings.length; low < high;) {
      const middle = (low + high) >> 1;
      if (compare(this.#crossings[middle], point) > 0) low = middle + 1;
      else high = middle;
    }
    this.#crossings.splice(low, 0, point);
  }
}
