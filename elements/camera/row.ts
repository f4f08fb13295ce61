// What a camera needs to know of the scene that it is in, and what the scene needs to know of it.
import { type Camera, type Constraints, viewOf } from '../../src/camera/camera.js';
import { withOverhang } from '../../src/camera/overhang.js';
import { type ParentSpace, parentSpaceOf, WORLD } from '../../src/camera/parent-space.js';
import type { SceneContext } from '../../src/camera/settings.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import type { Reach } from '../../src/math/types.js';
import { cross, subtract } from '../../src/math/vectors.js';
import { type Changes, TRANSFORM } from '../../src/scene/changes.js';
import { reachOf } from '../../src/scene/measure.js';
import type { Store } from '../../src/scene/store.js';
import { NONE, ROOT } from '../../src/scene/tree.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A canvas's default, for a camera whose scene has no size. */
export const NO_SIZE: Size = { width: 300, height: 150 };

export const NOWHERE: SceneContext = {
  ...NO_SIZE,
  mount: WORLD,
  bounds: null,
  content: () => () => -Infinity,
  changes: () => null,
};

/** A camera's row in a store. */
export class CameraRow {
  #watched?: Changes;
  #carried?: Camera;
  readonly #store: Store;
  readonly #row: number;

  constructor(store: Store, row: number) {
    this.#store = store;
    this.#row = row;
  }

  get isClamped(): boolean {
    return this.#store.clamped.has(this.#row);
  }

  get hasRiders(): boolean {
    return this.#store.firstChild[this.#row] !== NONE;
  }

  /** The parent's space; for a clamped camera, raised by as much as the ground has raised its row. */
  get mount(): ParentSpace {
    const carried = this.#carried;
    if (this.#store.parent[this.#row] <= ROOT && !this.isClamped) return WORLD;
    const at = Math.max(this.#store.parent[this.#row], ROOT) * AFFINE;
    const affine = this.#store.world.slice(at, at + AFFINE);
    if (carried && this.isClamped) {
      affine.set(
        subtract(transform(this.#store.world, this.#row * AFFINE, [0, 0, 0]), transform(affine, 0, carried.position, 0)),
        9,
      );
    }
    return parentSpaceOf(affine);
  }

  /** The store must be up to date. */
  surroundings({ width, height }: Size): SceneContext {
    const store = this.#store;
    return {
      width,
      height,
      mount: this.mount,
      bounds: store.looseBounds,
      content: () => {
        const rows = this.#fitted(store.subtrees([ROOT]));
        return withOverhang(store, rows, reachOf(store, [...rows]));
      },
      changes: () => {
        const watched = (this.#watched ??= store.watch());
        if (!watched.count) return null;
        const rows = this.#fitted(watched.rows.slice(0, watched.count));
        watched.clear();
        let reach: Reach | undefined;
        return withOverhang(store, rows, (x, y, z) => (reach ??= reachOf(store, [...rows]))(x, y, z));
      },
    };
  }

  /** What rides on the camera is left out: a fit would chase it for ever. */
  #fitted(rows: Iterable<number>): Iterable<number> {
    return this.hasRiders ? [...rows].filter((row) => !this.#store.isWithin(row, this.#row)) : rows;
  }

  stopWatching(): void {
    if (this.#watched) this.#store.unwatch(this.#watched);
    this.#watched = undefined;
  }

  /** Puts the row where the camera is, looking down its own -Z. */
  carry(camera: Camera, stage: Constraints, clamps: boolean): void {
    if (camera === this.#carried && clamps === this.isClamped) return;
    this.#store.clamped[clamps ? 'add' : 'delete'](this.#row);
    this.#carried = camera;
    const { up, forward } = viewOf(camera, stage);
    const right = cross(forward, up);
    this.#store.local.set([...right, ...up, ...cross(right, up), ...camera.position], this.#row * AFFINE);
    this.#store.touch(this.#row, TRANSFORM);
    this.#store.update();
  }
}
