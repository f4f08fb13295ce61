// A scene's terrains, and the rows that stand on them.
import { type Copies, copyMatrix } from '../instances/copies.js';
import { AFFINE, invert, transform } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfPoints } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { TRANSFORM } from '../scene/changes.js';
import type { Lifter, Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import type { HeightField } from './height-field.js';

const EDGE = 0.5 + 1e-9;
const MOST_STEPS = 64;
const scratch = new Float64Array(AFFINE);

/** `key` says where they stood. */
type Lifted = Copies & { readonly key: string };

/** Writes the transform from the world to a terrain's geometry. */
const invertInto = (out: Float64Array, store: Store, row: number): boolean => invert(out, store.contentMatrix(row, out, 1e-9));

/** How many of the Y axis of `space`, a row, lead from a point in that space to a field. -Infinity if they miss it. */
function rise(store: Store, space: number, point: Vec3, field: HeightField, toField: Float64Array): number {
  const [x, y, z] = transform(toField, 0, transform(store.world, space * AFFINE, point));
  const [dx, dy, dz] = transform(toField, 0, transform(store.world, space * AFFINE, [0, 1, 0], 0), 0);
  let amount = 0;
  // Two steps settle it unless the terrain is tilted against that axis.
  for (let step = 0, last = NaN; step < MOST_STEPS && amount !== last; step++) {
    last = amount;
    amount = (field.at(x + dx * amount, z + dz * amount) - y) / dy;
  }
  return Math.max(Math.abs(x + dx * amount), Math.abs(z + dz * amount)) <= EDGE ? amount : -Infinity;
}

export class Ground implements Lifter {
  readonly #terrains = new Map<number, { field: HeightField; toField?: Float64Array }>();
  /** By the lists as written, then by the row that is repeated. */
  #lifted = new WeakMap<Copies, Map<number, Lifted>>();
  #stale = false;
  #lifting = false;
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Call it whenever a terrain's heights or size change, and with no field when it goes. */
  set(row: number, field?: HeightField): void {
    if (field) this.#terrains.set(row, { field });
    else this.#terrains.delete(row);
    this.#stale = true;
  }

  fieldOf(row: number): HeightField | undefined {
    return this.#terrains.get(row)?.field;
  }

  /** In the space of the terrain's parent. The store must be up to date. */
  heightAt(row: number, x: number, z: number): number | null {
    const field = this.fieldOf(row);
    const height =
      field && invertInto(scratch, this.#store, row)
        ? rise(this.#store, this.#store.parent[row], [x, 0, z], field, scratch)
        : NaN;
    return Number.isFinite(height) ? height + 0 : null;
  }

  lift(row: number): void {
    if (!this.#lifting && !this.#stale && this.#terrains.has(row)) this.#stale = true;
    if (!this.#store.clamped.has(row)) return;
    const { local, world } = this.#store;
    const at = row * AFFINE + 9;
    const parent = this.#store.parent[row];
    const amount = this.#riseToHighest(parent, [local[at], 0, local[at + 2]]);
    for (let axis = 0; axis < 3; axis++) world[at + axis] += world[parent * AFFINE + 3 + axis] * amount;
  }

  /** As `rise`, but 0 off every terrain. */
  #riseToHighest(space: number, point: Vec3): number {
    let highest = -Infinity;
    this.#terrains.forEach(({ field, toField }) => {
      if (toField) highest = Math.max(highest, rise(this.#store, space, point, field, toField));
    });
    return Number.isFinite(highest) ? highest : 0;
  }

  liftCopies(row: number, copies: Copies): Copies {
    const { local, world, parent, clamped } = this.#store;
    // In a copy's space: what the innermost clamped row measures its y from.
    let foot: Vec3 | undefined;
    for (let above = row; above > 0 && above !== copies.row; above = parent[above]) {
      if (foot) foot = transform(local, above * AFFINE, foot);
      else if (clamped.has(above)) foot = [local[above * AFFINE + 9], 0, local[above * AFFINE + 11]];
    }
    if (!foot) return copies;
    const key = `${foot} ${world.subarray(copies.row * AFFINE, (copies.row + 1) * AFFINE)}`;
    const byRow = cached(this.#lifted, copies, () => new Map<number, Lifted>());
    if (byRow.get(row)?.key !== key) {
      const positions = copies.positions.slice();
      for (let index = 0; index < copies.count; index++) {
        positions[index * 3 + 1] += this.#riseToHighest(copies.row, transform(copyMatrix(scratch, copies, index), 0, foot));
      }
      byRow.set(row, { ...copies, positions, places: boundsOfPoints(positions), key });
    }
    return byRow.get(row)!;
  }

  review(): void {
    const store = this.#store;
    // With nothing to stand on them, the terrains stay stale until there is.
    if (!this.#stale || !store.clamped.size) return;
    this.#stale = false;
    this.#lifted = new WeakMap();
    this.#terrains.forEach((terrain, row) => {
      // One that is lifted itself carries nothing, or two could climb on each other without end.
      let above = row;
      while (above !== NONE && !store.clamped.has(above)) above = store.parent[above];
      const toField = terrain.toField ?? new Float64Array(AFFINE);
      terrain.toField = above === NONE && invertInto(toField, store, row) ? toField : undefined;
    });
    for (const row of store.clamped) store.touch(row, TRANSFORM);
    this.#lifting = true;
    store.update();
    this.#lifting = false;
  }
}
