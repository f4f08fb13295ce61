// The element that a gizmo changes: reads its handles from the store, and writes edits to its properties.
import { AFFINE, invert, originOf, transform } from '../../../src/math/affine.js';
import { centreOf } from '../../../src/math/boxes.js';
import type { Bounds, Vec3 } from '../../../src/math/types.js';
import { ORIGIN } from '../../../src/math/vectors.js';
import { type Changes, CONTENT, TRANSFORM } from '../../../src/scene/changes.js';
import { boundsOfReach } from '../../../src/scene/measure.js';
import { HIDDEN, type Store } from '../../../src/scene/store.js';
import type { Edit, Handle } from '../../../src/tools/gizmo/handle.js';
import { type Face, planesAround, sectionOf } from '../../../src/tools/gizmo/section.js';
import { type GizmoSettings, transformHandles } from '../../../src/tools/gizmo/transform-handles.js';
import type { D3Node } from '../../core/node.js';

export interface Rig {
  readonly handles: readonly Handle[];
  readonly faces: readonly Face[];
}

export const NO_RIG: Rig = { handles: [], faces: [] };

export class GizmoTarget {
  #changes?: Changes;
  /** Its bounds, with the rows and the amounts of explosions that they were measured from. */
  #measured?: { readonly bounds: Bounds; readonly rows: Set<number>; readonly explosion: string };
  /** Where a lone plane's handles were at the last edit, so that they stay there as it tilts. */
  #anchor?: Vec3;
  #centre?: Vec3;

  constructor(
    readonly element: D3Node,
    readonly store: Store,
  ) {}

  get isShown(): boolean {
    const { sceneHost, storeRow } = this.element;
    return sceneHost?.store === this.store && !(this.store.flags[storeRow] & HIDDEN);
  }

  /** Where its origin is drawn, if an explosion may have carried it farther than its properties say. */
  get explodedOrigin(): Vec3 | undefined {
    const { sceneHost, storeRow } = this.element;
    const { explosions, world, parent } = sceneHost!.flush();
    const isExploded = [...explosions.amounts].some(([row, amount]) => amount && this.store.isWithin(parent[storeRow], row));
    return isExploded ? originOf(world, storeRow * AFFINE) : undefined;
  }

  #worldOf(row: number): Float64Array {
    return this.store.world.slice(row * AFFINE, (row + 1) * AFFINE);
  }

  /** Of its subtree, in its own space. They are measured again only when a row of that has changed. */
  get #ownBounds(): Bounds | null {
    const { store, element } = this;
    const { rows, bits, count } = (this.#changes ??= store.watch());
    const explosion = [...store.explosions.amounts].join();
    // Its own move reaches every row of the subtree, yet changes nothing in its own space.
    const reshaping = bits[element.storeRow] & TRANSFORM ? CONTENT : CONTENT | TRANSFORM;
    const matters = (row: number): boolean =>
      !!(bits[row] & reshaping) && (this.#measured!.rows.has(row) || store.isWithin(row, element.storeRow));
    if (explosion !== this.#measured?.explosion || rows.subarray(0, count).some(matters)) {
      const inverse = this.#worldOf(element.storeRow);
      const bounds = invert(inverse, inverse) ? boundsOfReach(store.reach(element.storeRows), inverse) : null;
      this.#measured = bounds ? { bounds, explosion, rows: new Set(store.subtrees(element.storeRows)) } : undefined;
      this.#anchor = undefined;
    }
    this.#changes.clear();
    return this.#measured?.bounds ?? null;
  }

  /** A file may keep a part's origin far from the part, as CAD and survey files do. Its handles then go to its middle. */
  get #pivot(): Vec3 {
    const bounds = /^d3-(model|part)$/.test(this.element.localName) && this.#ownBounds;
    if (!bounds) return ORIGIN;
    const slack = Math.max(...bounds.max.map((part, axis) => part - bounds.min[axis])) / 10;
    return ORIGIN.some((_, axis) => bounds.min[axis] > slack || bounds.max[axis] < -slack) ? centreOf(bounds) : ORIGIN;
  }

  /** The store must be up to date. */
  rig(settings: GizmoSettings): Rig {
    if (!this.isShown) return NO_RIG;
    const { storeRow, parsed, holdsData } = this.element;
    const world = this.#worldOf(storeRow);
    if (settings.modes.includes('clip')) return this.#section(world, settings);
    const { position, rotation, scale, quaternion, matrix } = parsed;
    const parent = this.#worldOf(this.store.parent[storeRow]);
    const pivot = this.#pivot;
    // The origin of a chart's data may be anywhere.
    const origin = holdsData ? transform(parent, 0, position) : transform(world, 0, pivot);
    const pose = { position, rotation, scale, quaternion, matrix };
    return { handles: transformHandles({ pose, parent, pivot, origin }, settings), faces: [] };
  }

  #section(world: Float64Array, settings: GizmoSettings): Rig {
    const bounds = this.#ownBounds;
    if (!bounds) return NO_RIG;
    const { clip } = this.element.parsed;
    const planes = clip?.length ? [...clip] : planesAround(bounds, settings.axes);
    const section = sectionOf({ world, bounds, planes, anchor: this.#anchor ?? centreOf(bounds) }, settings);
    this.#centre = section.centre;
    return section;
  }

  /** What would undo an edit. A property that the page has not set is unset again. */
  before(edit: Edit): object {
    const { element } = this;
    return Object.fromEntries(Object.keys(edit).map((name) => [name, element.isSet(name) ? element[name as keyof Edit] : null]));
  }

  write(values: object): void {
    this.#anchor = this.#centre;
    Object.assign(this.element, values);
  }

  destroy(): void {
    if (this.#changes) this.store.unwatch(this.#changes);
  }
}
