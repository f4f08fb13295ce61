// Ties a camera to its row of the store: the parent's space, the content to fit, and the transform that its children get.
import { type Camera, type Constraints, viewOf } from '../../src/camera/camera.js';
import { withLabels } from '../../src/camera/fit.js';
import type { SceneContext } from '../../src/camera/live-camera.js';
import { type ParentSpace, parentSpaceOf, WORLD } from '../../src/camera/parent-space.js';
import { AFFINE, originOf, transform } from '../../src/math/affine.js';
import type { Reach, Size } from '../../src/math/types.js';
import { cross, subtract } from '../../src/math/vectors.js';
import { type Changes, TRANSFORM } from '../../src/scene/changes.js';
import { reachOf } from '../../src/scene/measure.js';
import type { Store } from '../../src/scene/store.js';
import { NONE, ROOT } from '../../src/scene/tree.js';

/** A canvas's default, for a camera whose scene has no size. */
export const DEFAULT_SIZE: Size = { width: 300, height: 150 };

export const NO_SCENE: SceneContext = {
  ...DEFAULT_SIZE,
  parent: WORLD,
  bounds: null,
  content: () => () => -Infinity,
  changes: () => null,
};

export class CameraRow {
  #watched?: Changes;
  #placed?: Camera;

  constructor(
    readonly store: Store,
    readonly row: number,
  ) {}

  get isClamped(): boolean {
    return this.store.clamped.has(this.row);
  }

  get hasChildren(): boolean {
    return this.store.firstChild[this.row] !== NONE;
  }

  /** The parent's space; for a clamped camera, raised by as much as the ground has raised its row. */
  get parent(): ParentSpace {
    const { store, row, isClamped } = this;
    if (store.parent[row] <= ROOT && !isClamped) return WORLD;
    const at = Math.max(store.parent[row], ROOT) * AFFINE;
    const affine = store.world.slice(at, at + AFFINE);
    if (this.#placed && isClamped)
      affine.set(subtract(originOf(store.world, row * AFFINE), transform(affine, 0, this.#placed.position, 0)), 9);
    return parentSpaceOf(affine);
  }

  /** The store must be up to date. */
  sceneContext({ width, height }: Size, isMap: boolean, showsLegends: boolean): SceneContext {
    const { store } = this;
    return {
      width,
      height,
      isMap,
      margins: showsLegends ? store.margins?.({ width, height }) : undefined,
      parent: this.parent,
      bounds: store.looseBounds,
      content: () => {
        const rows = this.#fitted(store.subtrees([ROOT]));
        return withLabels(store, rows, reachOf(store, [...rows]));
      },
      changes: () => {
        const watched = (this.#watched ??= store.watch());
        if (!watched.count) return null;
        const rows = this.#fitted(watched.rows.slice(0, watched.count));
        watched.clear();
        let reach: Reach | undefined;
        return withLabels(store, rows, (x, y, z) => (reach ??= reachOf(store, [...rows]))(x, y, z));
      },
    };
  }

  /** The camera's own children are left out: a fit would chase them for ever. */
  #fitted(rows: Iterable<number>): Iterable<number> {
    return this.hasChildren ? [...rows].filter((row) => !this.store.isWithin(row, this.row)) : rows;
  }

  stopWatching(): void {
    if (this.#watched) this.store.unwatch(this.#watched);
    this.#watched = undefined;
  }

  /** Puts the row where the camera is, looking down its own -Z. */
  place(camera: Camera, constraints: Constraints, clamps: boolean): void {
    if (camera === this.#placed && clamps === this.isClamped) return;
    this.store.clamped[clamps ? 'add' : 'delete'](this.row);
    this.#placed = camera;
    const { up, forward } = viewOf(camera, constraints);
    const right = cross(forward, up);
    this.store.local.set([...right, ...up, ...cross(right, up), ...camera.position], this.row * AFFINE);
    this.store.touch(this.row, TRANSFORM);
    this.store.update();
  }
}
