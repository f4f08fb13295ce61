// Whether a surface hides a label's anchor, found by casting a ray. All views of a store share one tester.
import { project, rayThrough, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, originOf } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { BOX } from '../math/boxes.js';
import type { Ray } from '../math/types.js';
import { dot, subtract } from '../math/vectors.js';
import { rayTest } from '../picking/box-tests.js';
import { MAX_LINEAR_SEARCH } from '../picking/hierarchy.js';
import { Picker } from '../picking/picker.js';
import type { Store } from '../scene/store.js';
import { NONE, ROOT } from '../scene/tree.js';

/** Tells which rows make up one object, since a label is never hidden by the object that it is attached to. */
interface RowOwners {
  /** Whether the row is a shape, or the root of a model. */
  isSolid(row: number): boolean;
  /** The root of the model that the row is a part of, or else the row itself. */
  ownerOf(row: number): number;
}

const testers = new WeakMap<Store, AnchorOcclusion>();

export class AnchorOcclusion {
  static of(store: Store): AnchorOcclusion {
    return cached(testers, store, () => new AnchorOcclusion(store));
  }

  /** By default, each row with triangles is an object of its own. */
  owners: RowOwners = { isSolid: (row) => !!this.store.content[row]?.triangles, ownerOf: (row) => row };
  /** The rows with triangles, up to one more than `MAX_LINEAR_SEARCH`. */
  readonly #surfaces: number[] = [];
  #surfacesVersion = -1;

  constructor(readonly store: Store) {}

  /**
   * The row of the nearest solid above a label, or 0 if there is none. The GPU can exempt only a built-in shape, which fills a
   * unit cube, from its own anchor test. For any other solid this gives NONE, and the CPU must test the anchor.
   */
  parentShape(row: number): number {
    const { parent, content } = this.store;
    do row = parent[row];
    while (row > ROOT && !this.owners.isSolid(row));
    if (row <= ROOT) return 0;
    return (content[row] as { common?: boolean } | undefined)?.common ? row : NONE;
  }

  /** With many labels and few surfaces, trying the surfaces' bounding boxes is far quicker than a cast. */
  #missesAll(ray: Ray): boolean {
    const { store } = this;
    const surfaces = this.#surfaces;
    if (this.#surfacesVersion !== store.version) {
      this.#surfacesVersion = store.version;
      surfaces.length = 0;
      for (let row = 0; row < store.size && surfaces.length <= MAX_LINEAR_SEARCH; row++)
        if (store.shown(row)?.triangles) surfaces.push(row);
    }
    const enters = surfaces.length <= MAX_LINEAR_SEARCH && rayTest(ray);
    return enters && surfaces.every((row) => enters(store.boxes, row * BOX, 0) === Infinity);
  }

  /** Whether an opaque surface hides a row's origin, or an instance's. Its parent solid, and a surface that it touches, do not. */
  isOccluded(row: number, view: View, instance?: Float64Array): boolean {
    const { store } = this;
    const anchor = instance ? originOf(instance, 0) : originOf(store.world, row * AFFINE);
    const { x, y, depth } = project(view, anchor);
    const ray = rayThrough(view, x, y);
    if (this.#missesAll(ray)) return false;
    const pixel = worldPerPixel(view, depth);
    const distance = dot(ray.direction, subtract(anchor, ray.origin));
    const far = distance - pixel * 0.1 - Math.abs(depth) * 1e-5;
    // Picks must agree with the GPU, which exempts one shape above a label and none above an instance.
    const shape = instance ? 0 : this.parentShape(row);
    const blocks = (other: number): boolean =>
      shape === NONE ? !store.isWithin(row, this.owners.ownerOf(other)) : other !== shape;
    const hit = Picker.of(store).opaqueAlong(ray, view, far, blocks);
    if (!hit) return false;
    // A sloping surface touches the anchor if it passes within a pixel of it.
    const cos = Math.abs(dot(hit.normal, ray.direction));
    return (far - hit.distance) * cos > pixel * Math.sqrt(Math.max(1 - cos * cos, 0));
  }
}
