// A bounding volume hierarchy over numbered items: rows, triangles, segments or instances. Items are ordered along a Hilbert curve and
// paired off, so node n has the children 2n and 2n + 1. It is built in steps; until it is ready, a search goes through the items in their own order.
import { BOX, boxesTouch, clearBox, growBox, isEmptyBox } from '../math/boxes.js';
import { createSlices } from '../slices.js';
import { hilbertIndex } from './hilbert.js';

/** A box, then the greatest padding of the items in it. */
const NODE = BOX + 1;
const PADDING = BOX;

/** Writes an item's box, which may be empty, and if it has any, its padding at `box[BOX]`. */
type Measure = (item: number, box: Float64Array) => void;
/** Infinity skips the box; otherwise lower numbers are searched first, and those above the search's `far` are skipped. */
export type BoxTest = (boxes: Float64Array, at: number, padding: number) => number;

/** With no more items than this, trying them all is quicker than a hierarchy. */
export const MAX_LINEAR_SEARCH = 48;
const STEP = 16384;
/** How long searches may spend on an unfinished tree, each time that they have cost as much as a look at every item. */
const BUDGET_MS = 20;
/** `eachPair` yields after so many pairs of nodes. */
const PAIRS_PER_STEP = 4096;
/** Until then, each run of so many items has a box. Items that follow one another mostly lie together. */
const RUN = 256;
/** Refitted leaves this much looser than fresh ones are sorted again. */
const TOO_LOOSE = 1.25;

const oldNode = new Float64Array(NODE);

/** Nodes still to search, each with its test's result. A nested search works above `top`. */
const pending = { stack: new Float64Array(2048), top: 0 };

export function* inSteps(count: number, work: (from: number, to: number) => void): Generator<void> {
  for (let from = 0; from < count; from += STEP) yield work(from, Math.min(count, from + STEP));
}

/** Counts items into a grid over their centres, then does the same for each crowded cell. */
function* sortAlongCurve(order: Uint32Array, centres: Float32Array, depth = 0): Generator<void> {
  const count = order.length;
  const box = clearBox(new Float64Array(BOX));
  yield* inSteps(count, (from, to) => {
    for (; from < to; from++) {
      for (let axis = 0, at = order[from] * 3; axis < 3; axis++) {
        const value = centres[at + axis];
        if (value < box[axis]) box[axis] = value;
        if (value > box[axis + 3]) box[axis + 3] = value;
      }
    }
  });
  const levels = Math.min(6, Math.ceil(Math.log2(count) / 3));
  const side = 2 ** levels;
  const [x, y, z] = box;
  const scale = (side - 0.01) / Math.max(box[3] - x, box[4] - y, box[5] - z);
  if (!(scale > 0 && scale < Infinity)) return;
  const cells = side ** 3;
  const ends = new Uint32Array(cells + 2);
  const cellOf = new Uint32Array(count);
  yield* inSteps(count, (from, to) => {
    for (; from < to; from++) {
      const at = order[from] * 3;
      const column = ((centres[at] - x) * scale) | 0,
        row = ((centres[at + 1] - y) * scale) | 0,
        layer = ((centres[at + 2] - z) * scale) | 0;
      const cell = Number.isNaN(centres[at]) ? cells : hilbertIndex(column, row, layer, levels);
      ends[(cellOf[from] = cell) + 1]++;
    }
  });
  for (let cell = 0; cell < cells; cell++) ends[cell + 1] += ends[cell];
  const unsorted = order.slice();
  yield* inSteps(count, (from, to) => {
    for (; from < to; from++) order[ends[cellOf[from]]++] = unsorted[from];
  });
  for (let cell = 0, start = 0; cell < cells && depth < 8; start = ends[cell++]) {
    if (ends[cell] - start > 64) yield* sortAlongCurve(order.subarray(start, ends[cell]), centres, depth + 1);
  }
}

export class Hierarchy {
  /** The items, with neighbours together. */
  order = new Uint32Array(0);
  readonly #leafSize: number;
  readonly #leaves: number;
  readonly #box = new Float64Array(NODE);
  #leafOf?: Uint32Array;
  #nodes = new Float64Array(0);
  /** The size of the leaves when they were last sorted; 0 until then. */
  #freshSize = 0;
  #work?: Generator<void> = this.#build();
  /** The items that searches have looked at since they last worked on the tree. -1 before the first. */
  #looks = -1;
  #runs?: Float64Array;
  #moves = 0;
  #preparing?: Promise<void>;

  /** It costs nothing until it is searched twice, or prepared. */
  constructor(
    readonly count: number,
    readonly measure: Measure,
  ) {
    this.#leafSize = count >= 2 ** 18 ? 16 : 4;
    this.#leaves = Math.max(1, Math.ceil(count / this.#leafSize));
  }

  get ready(): boolean {
    return !this.#work;
  }

  /** Once it is ready: a box for each run of so many items in `order`, where that is a multiple of 16. */
  boxesOfRuns(run: number): Float64Array {
    const nodes = this.#nodes;
    const boxes = new Float64Array(Math.ceil(this.count / run) * BOX);
    for (let at = 0, leaf = 0; at < boxes.length; at += BOX) {
      const box = clearBox(boxes.subarray(at));
      for (const end = Math.min(leaf + run / this.#leafSize, this.#leaves); leaf < end; leaf++)
        growBox(box, nodes, (this.#leaves + leaf) * NODE);
    }
    return boxes;
  }

  #nodeOf(item: number): number {
    if (!this.#leafOf) {
      const leafOf = (this.#leafOf = new Uint32Array(this.count));
      this.order.forEach((each, place) => (leafOf[each] = place / this.#leafSize));
    }
    return this.#leaves + this.#leafOf[item];
  }

  /** One item's box has changed. */
  moved(item: number): void {
    if (this.#work || this.#moves * 16 > this.count) return this.movedAll();
    const nodes = this.#nodes;
    for (let node = this.#nodeOf(item), level = 0; node; node >>= 1) {
      for (let part = 0; part < NODE; part++) oldNode[part] = nodes[node * NODE + part];
      this.#fit(node);
      if (oldNode.every((value, part) => value === nodes[node * NODE + part])) return;
      // A change that stays among close neighbours hardly loosens the tree.
      if (++level === 3) this.#moves++;
    }
  }

  movedAll(): void {
    this.#work = this.#build();
    this.#looks = -1;
    this.#runs = undefined;
    this.#moves = 0;
  }

  /** Builds it in short tasks. */
  prepare(): Promise<void> {
    if (!this.#work) return Promise.resolve();
    return (this.#preparing ??= (async () => {
      const slices = createSlices();
      do await slices.yieldIfDue();
      while (this.#advance(2));
      this.#preparing = undefined;
    })());
  }

  /** Builds it for a caller that is itself working in steps. */
  *buildInSteps(): Generator<void> {
    while (this.#advance(1)) yield;
  }

  /** True while there is more to do. */
  #advance(ms: number): boolean {
    const deadline = performance.now() + ms;
    for (let steps = 1; this.#work && (steps % 4 || performance.now() < deadline); steps++) {
      if (this.#work.next().done) this.#work = undefined;
    }
    return !!this.#work;
  }

  *#build(): Generator<void> {
    const { count } = this;
    const box = this.#box;
    if (this.#freshSize) {
      const size = yield* this.#fitAll();
      this.#freshSize = Math.min(this.#freshSize, size);
      if (size <= this.#freshSize * TOO_LOOSE) return;
    }
    this.#freshSize = 0;
    this.#leafOf = undefined;
    const order = (this.order = new Uint32Array(count));
    const centres = new Float32Array(count * 3);
    // Floats are measured from the first centre, so that far-off items keep their detail.
    let origin: Float64Array | undefined;
    yield* inSteps(count, (item, to) => {
      for (; item < to; item++) {
        this.measure((order[item] = item), box);
        if (isEmptyBox(box)) centres.fill(NaN, item * 3, item * 3 + 3);
        else {
          origin ??= box.slice();
          for (let axis = 0; axis < 3; axis++) centres[item * 3 + axis] = (box[axis] + box[axis + 3]) / 2 - origin[axis] || 0;
        }
      }
    });
    if (count > this.#leafSize) yield* sortAlongCurve(order, centres);
    this.#nodes = new Float64Array(this.#leaves * 2 * NODE);
    this.#freshSize = yield* this.#fitAll();
  }

  /** Returns the size of the leaves, in a measure that a few huge ones do not swamp. */
  *#fitAll(): Generator<void, number> {
    const nodes = this.#nodes;
    let size = 0;
    for (let node = this.#leaves * 2 - 1; node; yield) {
      for (const last = Math.max(0, node - STEP / this.#leafSize); node > last; node--) {
        const at = node * NODE;
        this.#fit(node);
        if (node < this.#leaves || isEmptyBox(nodes, at)) continue;
        size += Math.sqrt(nodes[at + 3] - nodes[at] + nodes[at + 4] - nodes[at + 1] + nodes[at + 5] - nodes[at + 2]);
      }
    }
    return size;
  }

  #fit(node: number): void {
    const nodes = this.#nodes;
    const at = node * NODE;
    clearBox(nodes, at)[at + PADDING] = 0;
    if (node < this.#leaves) {
      merge(nodes, at, nodes, at * 2);
      return merge(nodes, at, nodes, at * 2 + NODE);
    }
    const first = (node - this.#leaves) * this.#leafSize;
    for (let place = first, end = Math.min(first + this.#leafSize, this.count); place < end; place++)
      this.#mergeItem(nodes, at, this.order[place]);
  }

  #mergeItem(nodes: Float64Array, at: number, item: number): void {
    this.#box[PADDING] = 0;
    this.measure(item, this.#box);
    merge(nodes, at, this.#box, 0);
  }

  /** Once it is ready: visits at least every two items whose boxes touch, and of which one is among `items`, until `visit` returns false. */
  *eachPair(items: Iterable<number>, visit: (a: number, b: number) => boolean): Generator<void> {
    const { order, count } = this;
    const [nodes, leaves, leafSize] = [this.#nodes, this.#leaves, this.#leafSize];
    const marked = new Uint8Array(leaves * 2);
    for (const item of items) for (let node = this.#nodeOf(item); node && !marked[node]; node >>= 1) marked[node] = 1;
    const visitLeaves = (a: number, b: number): boolean => {
      const [endOfA, endOfB] = [Math.min(a + leafSize, count), Math.min(b + leafSize, count)];
      for (let i = a; i < endOfA; i++)
        for (let j = a === b ? i + 1 : b; j < endOfB; j++) if (!visit(order[i], order[j])) return false;
      return true;
    };
    const stack = [1, 1];
    for (let step = 1; stack.length; step++) {
      if (step % PAIRS_PER_STEP === 0) yield;
      const [first, second] = [stack.pop()!, stack.pop()!];
      const [a, b] = [Math.min(first, second), Math.max(first, second)];
      if (!(marked[a] | marked[b]) || !boxesTouch(nodes, a * NODE, b * NODE)) continue;
      if (a < leaves && a === b) stack.push(a * 2, a * 2 + 1, a * 2 + 1, a * 2 + 1, a * 2, a * 2);
      else if (a < leaves) stack.push(b, a * 2 + 1, b, a * 2);
      else if (!visitLeaves((a - leaves) * leafSize, (b - leaves) * leafSize)) return;
    }
  }

  #measureRuns(): Float64Array {
    const runs = new Float64Array(Math.ceil(this.count / RUN) * NODE);
    for (let first = 0, at = 0; first < this.count; first += RUN, at += NODE) {
      clearBox(runs, at);
      for (let item = first, end = Math.min(first + RUN, this.count); item < end; item++) this.#mergeItem(runs, at, item);
    }
    return runs;
  }

  #searchRuns(test: BoxTest, limit: { readonly far: number }, visit: (item: number) => void): void {
    const { count } = this;
    // One look at every item costs less than boxes that are used only once, as when everything moves at every frame.
    const runs = this.#looks < 0 ? undefined : (this.#runs ??= this.#measureRuns());
    this.#looks += runs ? count / RUN : count + 1;
    for (let first = 0, at = 0; first < count; first += RUN, at += NODE) {
      const entry = runs ? test(runs, at, runs[at + PADDING]) : -Infinity;
      if (entry === Infinity || entry > limit.far) continue;
      this.#looks += RUN;
      for (let item = first, end = Math.min(first + RUN, count); item < end && limit.far > -Infinity; item++) visit(item);
    }
  }

  /** Visits at least every item whose box passes. `limit.far` may shrink meanwhile; -Infinity ends the search. Searches may nest. */
  search(test: BoxTest, limit: { readonly far: number }, visit: (item: number) => void): void {
    if (this.#work && this.#looks >= this.count) {
      this.#looks = 0;
      if (this.#advance(BUDGET_MS)) void this.prepare();
    }
    if (this.#work) return this.#searchRuns(test, limit, visit);
    const { order, count } = this;
    const nodes = this.#nodes;
    const base = pending.top;
    const { stack } = pending;
    let top = base;
    stack[top++] = 1;
    stack[top++] = test(nodes, NODE, nodes[NODE + PADDING]);
    try {
      while (top > base) {
        const entry = stack[--top],
          node = stack[--top] | 0;
        if (entry === Infinity || entry > limit.far) continue;
        if (node >= this.#leaves) {
          pending.top = top;
          const first = (node - this.#leaves) * this.#leafSize;
          for (let place = first, end = Math.min(first + this.#leafSize, count); place < end; place++) visit(order[place]);
          continue;
        }
        const at = node * 2 * NODE;
        const left = test(nodes, at, nodes[at + PADDING]);
        const right = test(nodes, at + NODE, nodes[at + NODE + PADDING]);
        // The nearer child goes on top.
        const rightFirst = right < left;
        stack[top++] = node * 2 + (rightFirst ? 0 : 1);
        stack[top++] = rightFirst ? left : right;
        stack[top++] = node * 2 + (rightFirst ? 1 : 0);
        stack[top++] = rightFirst ? right : left;
      }
    } finally {
      pending.top = base;
    }
  }
}

function merge(nodes: Float64Array, at: number, from: Float64Array, fromAt: number): void {
  for (let part = 0; part < 3; part++) if (from[fromAt + part] < nodes[at + part]) nodes[at + part] = from[fromAt + part];
  for (let part = 3; part < NODE; part++) if (from[fromAt + part] > nodes[at + part]) nodes[at + part] = from[fromAt + part];
}
