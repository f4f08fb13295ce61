// A scene's terrains, and the rows that stand on them.
import { AFFINE, invert, transform } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { TRANSFORM } from '../scene/changes.js';
import type { Lifter, Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import type { HeightField } from './height-field.js';

const EDGE = 0.5 + 1e-9;
const MOST_STEPS = 64;
const inverse = new Float64Array(AFFINE);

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
  private readonly terrains = new Map<number, { field: HeightField; toField?: Float64Array }>();
  private stale = false;
  private lifting = false;

  constructor(private readonly store: Store) {}

  /** Call it whenever a terrain's heights or size change, and with no field when it goes. */
  set(row: number, field?: HeightField): void {
    if (field) this.terrains.set(row, { field });
    else this.terrains.delete(row);
    this.stale = true;
  }

  fieldOf(row: number): HeightField | undefined {
    return this.terrains.get(row)?.field;
  }

  /** In the space of the terrain's parent. The store must be up to date. */
  heightAt(row: number, x: number, z: number): number | null {
    const { store } = this;
    const field = this.fieldOf(row);
    const height = field && invertInto(inverse, store, row) ? rise(store, store.parent[row], [x, 0, z], field, inverse) : NaN;
    return Number.isFinite(height) ? height + 0 : null;
  }

  lift(row: number): void {
    const { store, terrains } = this;
    if (!this.lifting && terrains.has(row)) this.stale = true;
    if (!store.clamped.has(row)) return;
    const { local, world } = store;
    const at = row * AFFINE + 9;
    const parent = store.parent[row];
    let highest = -Infinity;
    terrains.forEach(({ field, toField }) => {
      if (toField) highest = Math.max(highest, rise(store, parent, [local[at], 0, local[at + 2]], field, toField));
    });
    if (Number.isFinite(highest))
      for (let axis = 0; axis < 3; axis++) world[at + axis] += world[parent * AFFINE + 3 + axis] * highest;
  }

  review(): void {
    if (!this.stale) return;
    const { store } = this;
    this.stale = false;
    this.terrains.forEach((terrain, row) => {
      // One that is lifted itself carries nothing, or two could climb on each other without end.
      let above = row;
      while (above !== NONE && !store.clamped.has(above)) above = store.parent[above];
      const toField = new Float64Array(AFFINE);
      terrain.toField = above === NONE && invertInto(toField, store, row) ? toField : undefined;
    });
    for (const row of store.clamped) store.touch(row, TRANSFORM);
    this.lifting = true;
    store.update();
    this.lifting = false;
  }
}
