// The store's clamping stage: it raises clamped rows onto the highest terrain under them, along their parent's Y axis.
import { type Copies, copyMatrix } from '../instances/copies.js';
import { AFFINE, invert, transform } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfPoints, BOX } from '../math/boxes.js';
import type { Ray, Vec3 } from '../math/types.js';
import { Hierarchy } from '../picking/hierarchy.js';
import { TRANSFORM } from '../scene/changes.js';
import { greatestScale, measureBox } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { type HeightField, isHeightField } from './height-field.js';

const EDGE = 0.5 + 1e-9;
const MAX_STEPS = 64;
const UNLIMITED = { far: Infinity };
const scratch = new Float64Array(AFFINE);

/** A terrain as it stood at one time. */
export interface Terrain {
  readonly field: HeightField;
  /** From the world to the field's space. */
  readonly toField: Float64Array;
  readonly box: Float64Array;
}

function terrainOf(store: Store, row: number): Terrain | undefined {
  const field = store.content[row];
  if (!isHeightField(field) || !field.bounds) return undefined;
  const [matrix, box] = [store.contentMatrix(row, new Float64Array(AFFINE), 1e-9), new Float64Array(BOX)];
  // The margin keeps a point on the very edge, whatever the rounding.
  measureBox(box, 0, matrix, field.bounds!, 1e-6 + (1e-12 * Math.hypot(...matrix.subarray(9))) / greatestScale(matrix));
  return invert(matrix, matrix) ? { field, toField: matrix, box } : undefined;
}

/** The world line through a point of a row's space, along that row's Y axis. */
const vertical = ({ world }: Store, row: number, point: Vec3): Ray => ({
  origin: transform(world, row * AFFINE, point),
  direction: transform(world, row * AFFINE, [0, 1, 0], 0),
});

/** How many of the line's directions lead from its origin to the terrain. -Infinity if it misses. */
function rise({ origin, direction }: Ray, { field, toField }: Terrain): number {
  const [x, y, z] = transform(toField, 0, origin);
  const [dx, dy, dz] = transform(toField, 0, direction, 0);
  let amount = 0;
  // Two steps settle it unless the terrain is tilted against the line.
  for (let step = 0, last = NaN; step < MAX_STEPS && amount !== last && !Number.isNaN(amount); step++) {
    last = amount;
    amount = (field.at(x + dx * amount, z + dz * amount) - y) / dy;
  }
  return Math.max(Math.abs(x + dx * amount), Math.abs(z + dz * amount)) <= EDGE ? amount : -Infinity;
}

/** The slab test, for a line that runs both ways. */
function crosses({ origin, direction }: Ray, boxes: Float64Array, at: number): boolean {
  let [first, last] = [-Infinity, Infinity];
  for (let axis = 0; axis < 3; axis++) {
    const low = boxes[at + axis] - origin[axis],
      high = boxes[at + axis + 3] - origin[axis];
    if (direction[axis]) {
      first = Math.max(first, Math.min(low / direction[axis], high / direction[axis]));
      last = Math.min(last, Math.max(low / direction[axis], high / direction[axis]));
    } else if (low > 0 || high < 0) return false;
  }
  return first <= last;
}

/** Returns a search for the terrains whose boxes a line crosses. */
function searchOf(terrains: Terrain[]): (line: Ray) => Terrain[] {
  const hierarchy = new Hierarchy(terrains.length, (index, box) => box.set(terrains[index].box));
  return (line) => {
    const found: Terrain[] = [];
    const entry = (boxes: Float64Array, at: number): number => (crosses(line, boxes, at) ? 0 : Infinity);
    hierarchy.search(entry, UNLIMITED, (index) => crosses(line, terrains[index].box, 0) && found.push(terrains[index]));
    return found;
  };
}

/** A terrain's y at a place, both in its parent's space. Null beyond its edge. The store must be up to date. */
export function heightAt(store: Store, row: number, x: number, z: number): number | null {
  const terrain = terrainOf(store, row);
  const height = terrain ? rise(vertical(store, store.parent[row], [x, 0, z]), terrain) : NaN;
  return Number.isFinite(height) ? height + 0 : null;
}

export class Clamping {
  /** By row. Each is replaced when it changes. */
  readonly terrains = new Map<number, Terrain>();
  #search?: ReturnType<typeof searchOf>;
  /** The rows that are terrains, or were, and have changed in this round of the update. */
  readonly #changed = new Set<number>();
  /** By the lists as written, then by the instanced row. `key` says where they stood. */
  #lifted = new WeakMap<Copies, Map<number, Copies & { readonly key: string }>>();

  constructor(readonly store: Store) {}

  /** Raises a row's newly derived world transform, if the row is clamped. */
  lift(row: number): void {
    if (!this.terrains.size || !this.store.clamped.has(row)) return;
    const line = this.#lineUnder(row);
    const amount = this.#riseToHighest(line);
    for (let axis = 0; axis < 3; axis++) this.store.world[row * AFFINE + 9 + axis] += line.direction[axis] * amount;
  }

  /** The copies of an instanced row, each raised if the row is clamped within them. */
  liftCopies(row: number, copies: Copies): Copies {
    const { local, world, parent, clamped } = this.store;
    // In a copy's space: what the innermost clamped row measures its y from.
    let foot: Vec3 | undefined;
    for (let above = row; this.terrains.size && above !== copies.row; above = parent[above]) {
      if (foot) foot = transform(local, above * AFFINE, foot);
      else if (clamped.has(above)) foot = [local[above * AFFINE + 9], 0, local[above * AFFINE + 11]];
    }
    if (!foot) return copies;
    const key = `${foot} ${world.subarray(copies.row * AFFINE, (copies.row + 1) * AFFINE)}`;
    const byRow = cached(this.#lifted, copies, () => new Map());
    if (byRow.get(row)?.key !== key) {
      const positions = copies.positions.slice();
      for (let index = 0; index < copies.count; index++) {
        const point = transform(copyMatrix(scratch, copies, index), 0, foot);
        positions[index * 3 + 1] += this.#riseToHighest(vertical(this.store, copies.row, point));
      }
      byRow.set(row, { ...copies, positions, places: boundsOfPoints(positions), key });
    }
    return byRow.get(row)!;
  }

  /** Call it for each row whose transform or content has changed. */
  noteChange(row: number): void {
    if (isHeightField(this.store.content[row]) || (this.terrains.size && this.terrains.has(row))) this.#changed.add(row);
  }

  /** Takes in the terrains that changed, and touches the clamped rows over their old and new places. */
  touchAffected(): void {
    if (!this.#changed.size) return;
    const { store } = this;
    const affected: Terrain[] = [];
    for (const row of this.#changed) {
      // A terrain that is clamped itself carries nothing, or two could climb on each other without end.
      let above = row;
      while (above !== NONE && !store.clamped.has(above)) above = store.parent[above];
      const terrain = above === NONE ? terrainOf(store, row) : undefined;
      for (const each of [this.terrains.get(row), terrain]) if (each) affected.push(each);
      if (terrain) this.terrains.set(row, terrain);
      else this.terrains.delete(row);
    }
    this.#changed.clear();
    if (!affected.length) return;
    this.#search = undefined;
    this.#lifted = new WeakMap();
    const search = searchOf(affected);
    for (const row of store.clamped) {
      if (store.parent[row] === NONE) continue;
      if (store.instancing.copiesAbove(row) || search(this.#lineUnder(row)).length) store.touch(row, TRANSFORM);
    }
  }

  #lineUnder(row: number): Ray {
    const { local, parent } = this.store;
    return vertical(this.store, parent[row], [local[row * AFFINE + 9], 0, local[row * AFFINE + 11]]);
  }

  /** As `rise`, but 0 off every terrain. */
  #riseToHighest(line: Ray): number {
    this.#search ??= searchOf([...this.terrains.values()]);
    const highest = this.#search(line).reduce((most, terrain) => Math.max(most, rise(line, terrain)), -Infinity);
    return Number.isFinite(highest) ? highest : 0;
  }
}
