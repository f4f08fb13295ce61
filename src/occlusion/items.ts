// The things that may be hidden: rows of surfaces, and their copies. Hierarchies pass over most of them, unless they are in motion.
import type { Repeated } from '../instances/repeated.js';
import { withRoom } from '../math/arrays.js';
import { BOX, clearBox } from '../math/boxes.js';
import { Hierarchy, MAX_LINEAR_SEARCH } from '../picking/hierarchy.js';
import { Changes, LOOK, TRANSFORM } from '../scene/changes.js';
import type { Content } from '../scene/content.js';
import { NO_CULL, type Store } from '../scene/store.js';
import type { Style } from '../scene/style.js';
import { amountOf, inPixels } from '../values/kinds.js';

/** Whether to look among the items in a box. */
type Enters = (boxes: Float64Array, at: number, padding: number) => boolean;

/** No more rows or copies than this are looked at one by one. */
const MAX_LOOSE = 8192;
/** A mesh's edges are about twice as many triangles as its faces. */
const WITH_EDGES = 3;
/** Once one row in so many has moved, it is quicker to fit them all again. */
const MANY_MOVES = 16;

/** Visits at least the items that `enters` leads to, until `visit` returns false. False if it did. */
function search(hierarchy: Hierarchy, enters: Enters, visit: (item: number) => boolean): boolean {
  if (!hierarchy.ready) {
    for (let item = 0; item < hierarchy.count; item++) if (!visit(item)) return false;
    return true;
  }
  const limit = { far: 0 };
  hierarchy.search(
    (boxes, at, padding) => (enters(boxes, at, padding) ? 0 : Infinity),
    limit,
    (item) => limit.far || visit(item) || (limit.far = -Infinity),
  );
  return !limit.far;
}

const own = new Float64Array(BOX);

/** Visits copies with their boxes, in the row's space. False if it was stopped, or there are too many to look at yet. */
export function eachCopy(repeated: Repeated, enters: Enters, visit: (copy: number, box: Float64Array) => boolean): boolean {
  const { hierarchy } = repeated;
  if (!hierarchy.ready && hierarchy.count > MAX_LOOSE) return false;
  return search(hierarchy, enters, (copy) => {
    repeated.measure(copy, own);
    return visit(copy, own);
  });
}

const isSurface = (content?: Content): boolean =>
  !!content?.bounds && !content.overlay && (content.kind === 'surface' || content.kind === 'repeated surface');

/** How far an edge may show from its shape, in CSS pixels: it is wide, and rests on what it lies just under. */
function paddingOf({ edges, edgeWidth }: Style): number {
  if (!edges) return 0;
  return inPixels(edgeWidth) ? 2 + 1.5 * amountOf(edgeWidth) : Infinity;
}

export class RowBoxes {
  /** A bit for each row that may be culled. */
  members = new Uint32Array(0);
  /** What it takes to draw them all, and each, with their edges. */
  triangles = 0;
  trianglesOfRow = new Float64Array(0);
  paddings = new Float32Array(0);
  /** What the last `refit` took, as a count of moves. */
  moves = 0;
  /** Hierarchies that are being built between frames. */
  readonly building = new Set<Promise<void>>();
  #hierarchy = new Hierarchy(0, () => {});
  /** The hierarchy hears of these only once it is built, since each would start it again. */
  readonly #moved = new Changes();
  #allMoved = false;
  /** Hierarchies that an earlier frame found unbuilt. One that is replaced or upset at every frame is not worth building. */
  readonly #still = new WeakSet<Hierarchy>();

  constructor(readonly store: Store) {}

  has(row: number): boolean {
    return !!((this.members[row >> 5] >>> row) & 1);
  }

  sync({ rows, bits, count, union }: Changes): void {
    const { store } = this;
    if (union === TRANSFORM && this.#isMany(count)) return void (this.#allMoved = true);
    this.members = withRoom(this.members, Math.ceil(store.capacity / 32));
    this.paddings = withRoom(this.paddings, store.capacity);
    this.trianglesOfRow = withRoom(this.trianglesOfRow, store.capacity);
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      const content = store.shown(row);
      const padding = paddingOf(store.style[row]);
      const isMember = isSurface(content) && padding < Infinity && !(store.flags[row] & NO_CULL);
      const wasMember = this.has(row);
      if (isMember !== wasMember) this.members[row >> 5] ^= 1 << row;
      if (isMember !== wasMember || (isMember && bits[row] !== LOOK)) this.#moved.add(row, TRANSFORM);
      this.paddings[row] = padding;
      this.triangles -= this.trianglesOfRow[row];
      this.triangles += this.trianglesOfRow[row] = isMember ? content!.triangles! * (padding ? WITH_EDGES : 1) : 0;
    }
  }

  /** Call it before each frame's searches. False if they should wait for the hierarchy: it is just begun, or the rows are too many. */
  refit(): boolean {
    const { capacity, boxes } = this.store;
    const moved = this.#moved;
    this.moves = 0;
    const isNew = this.#hierarchy.count !== capacity;
    if (isNew) {
      this.#hierarchy = new Hierarchy(capacity, (row, box) => {
        if (!this.has(row)) return void clearBox(box);
        for (let part = 0; part < BOX; part++) box[part] = boxes[row * BOX + part];
        box[BOX] = this.paddings[row];
      });
      this.#still.add(this.#hierarchy);
      moved.clear();
    } else if (this.#allMoved || this.#isMany(moved.count)) {
      this.moves = capacity / MANY_MOVES;
      this.#hierarchy.movedAll();
      this.#still.delete(this.#hierarchy);
      moved.clear();
    } else if (this.#hierarchy.ready) {
      this.moves = moved.count;
      for (let index = 0; index < moved.count; index++) this.#hierarchy.moved(moved.rows[index]);
      moved.clear();
    }
    this.#allMoved = false;
    this.prepareIfStill(this.#hierarchy);
    return this.#hierarchy.ready || (!isNew && this.store.size <= MAX_LOOSE);
  }

  #isMany(moves: number): boolean {
    return moves * MANY_MOVES > this.store.capacity;
  }

  prepareIfStill(hierarchy: Hierarchy): void {
    if (hierarchy.ready || hierarchy.count <= MAX_LINEAR_SEARCH) return;
    if (!this.#still.has(hierarchy)) return void this.#still.add(hierarchy);
    const work = hierarchy.prepare();
    this.building.add(work);
    void work.then(() => this.building.delete(work));
  }

  /** Visits at least the rows that `enters` leads to, until `visit` returns false. False if it did. */
  each(enters: Enters, visit: (row: number) => boolean): boolean {
    return search(this.#hierarchy, enters, (row) => !this.has(row) || visit(row));
  }
}
