// Instanced content: a row's own content, `one`, shown once for each copy.
import type { Values } from '../data/values.js';
import type { Geometry } from '../geometry/geometry.js';
import type { Billboard } from '../labels/billboard.js';
import { AFFINE, invert, multiply, transform, transformTransposed } from '../math/affine.js';
import { BOX, centreOf, clearBox, reachOfBounds, reachOfBox, reachOfPoints } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { ORIGIN } from '../math/vectors.js';
import { pixelMargin, planesTest, rayTest } from '../picking/box-tests.js';
import type { Cast, Region, RowHit } from '../picking/cast.js';
import { type BoxTest, Hierarchy } from '../picking/hierarchy.js';
import { geometryTouches, raycastGeometry } from '../picking/triangles.js';
import type { Content } from '../scene/content.js';
import { measureBox } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { type Copies, copyMatrix, scaleOf } from './copies.js';

/** With more copies, a fit goes by each one's box and not its vertices, and their hierarchy is built ahead of need. */
export const MANY = 2048;

/** A mesh, or copies of one. */
export type Shape = Geometry | Repeated<Geometry>;

export const meshOf = (shape: Shape): Geometry => ('one' in shape ? shape.one : shape);

const UNSCALED: Bounds = { min: [1, 1, 1], max: [1, 1, 1] };

const own = new Float64Array(AFFINE);
const placed = new Float64Array(AFFINE);

export class Repeated<One extends Geometry | Billboard = Geometry | Billboard> implements Content {
  /** By its fields, since a scene may hold <d3-instances> from another copy of the library. */
  static [Symbol.hasInstance](content?: Partial<Repeated>): boolean {
    return content?.copies !== undefined;
  }

  readonly kind: string;
  readonly bounds: Bounds | null = null;
  readonly pivot = ORIGIN;
  readonly padding?: number;
  readonly ownColorOnly?: boolean;
  readonly triangles?: number;
  /** Its copies', or else those of what it repeats. */
  readonly values?: Values;
  readonly contours?: object;
  #tree?: Hierarchy;
  /** A copy's box before its own transform. */
  readonly #box: Float64Array;
  /** Where copies turn, by their rotation or to the camera, the radius that holds that box; otherwise 0. */
  readonly #turnRadius: number;

  /** `inner` leads from the content's space to a copy's. `before` is what the row showed until now. */
  constructor(
    readonly one: One,
    readonly copies: Copies,
    readonly inner: Float64Array,
    before?: Repeated,
  ) {
    const { bounds, radius, padding, ownColorOnly, triangles }: Content = one;
    const { count, places } = copies;
    this.padding = count && padding;
    this.ownColorOnly = ownColorOnly;
    this.triangles = triangles && triangles * count;
    this.values = copies.values ?? (one as Content).values;
    this.contours = (one as Content).contours;
    this.kind = one.kind === 'surface' ? 'repeated surface' : 'repeated billboard';
    const sameBox = before?.one === one && before.inner === inner;
    const box = (this.#box = sameBox ? before.#box : new Float64Array(BOX));
    if (!sameBox) measureBox(box, 0, inner, bounds!, radius);
    const farthest = (axis: number): number => Math.max(-box[axis], box[axis + 3]);
    const turnRadius = (this.#turnRadius = copies.rotations || radius ? Math.hypot(farthest(0), farthest(1), farthest(2)) : 0);
    const unmoved = sameBox && before.#turnRadius === turnRadius && copies.positions === before.copies.positions;
    this.#tree = unmoved && copies.scales === before.copies.scales ? before.#tree : undefined;
    if (!places) return;
    const { min: least, max: most } = copies.scaleRange ?? UNSCALED;
    const margin = turnRadius && turnRadius * Math.max(...most, ...least.map(Math.abs));
    const end = (place: Vec3, axis: number, sign: number): number => {
      const [low, high] = [sign * box[axis], sign * box[axis + 3]];
      const extent = margin || Math.max(low * least[axis], low * most[axis], high * least[axis], high * most[axis]);
      return place[axis] + sign * extent;
    };
    const corner = (place: Vec3, sign: number): Vec3 => [end(place, 0, sign), end(place, 1, sign), end(place, 2, sign)];
    this.bounds = { min: corner(places.min, -1), max: corner(places.max, 1) };
    this.pivot = centreOf(this.bounds);
  }

  get hierarchy(): Hierarchy {
    return (this.#tree ??= new Hierarchy(this.copies.count, (index, box) => this.measure(index, box)));
  }

  #isMissing(index: number): boolean {
    return Number.isNaN(this.copies.positions[index * 3]);
  }

  measure(index: number, out: Float64Array): void {
    const { copies } = this;
    if (copies.hasGaps && this.#isMissing(index)) return void clearBox(out);
    const x = scaleOf(copies, index, 0),
      y = scaleOf(copies, index, 1),
      z = scaleOf(copies, index, 2);
    const margin = this.#turnRadius * Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    for (let axis = 0; axis < 3; axis++) {
      const place = copies.positions[index * 3 + axis];
      const scale = axis ? (axis > 1 ? z : y) : x;
      const low = this.#turnRadius ? -margin : this.#box[axis] * scale,
        high = this.#turnRadius ? margin : this.#box[axis + 3] * scale;
      out[axis] = place + (low < high ? low : high);
      out[axis + 3] = place + (low < high ? high : low);
    }
  }

  /** From one copy's content to the row's space, or on through `outer`. Valid until the next call. */
  place(index: number, outer?: Float64Array): Float64Array {
    multiply(placed, 0, copyMatrix(own, this.copies, index), 0, this.inner, 0);
    if (outer) multiply(placed, 0, outer, 0, placed, 0);
    return placed;
  }

  /** One copy's transform to the world, and its bounds in that space. */
  copyAt(store: Store, row: number, index: number): { matrix: Float64Array; bounds: Bounds } | undefined {
    if (index < this.copies.count && !this.#isMissing(index))
      return { matrix: this.place(index, outerOf(store, row)).slice(), bounds: this.one.bounds! };
  }

  reach(x: number, y: number, z: number): number {
    const { one, copies } = this;
    const box = new Float64Array(BOX);
    const alike = !copies.rotations && !copies.scales;
    const exact = (index: number): number => {
      const m = this.place(index);
      const localDirection = transformTransposed(m, 0, [x, y, z]);
      const far = alike || copies.count <= MANY ? one.reach(...localDirection) : reachOfBounds(one.bounds!, ...localDirection);
      return far + ((one as Content).radius ?? 0) * Math.hypot(...localDirection) + x * m[9] + y * m[10] + z * m[11];
    };
    if (alike) {
      const at = copies.positions.findIndex((part) => part === part);
      return (
        exact(at / 3) - reachOfPoints(copies.positions.subarray(at, at + 3), x, y, z) + reachOfPoints(copies.positions, x, y, z)
      );
    }
    let most = -Infinity;
    // A coarse look first lets boxes rule out nearly all the rest, even in a sorted list.
    for (const stride of [997, 1]) {
      for (let index = 0; index < copies.count; index += stride) {
        this.measure(index, box);
        if (!this.#isMissing(index) && reachOfBox(box, 0, x, y, z) > most) most = Math.max(most, exact(index));
      }
    }
    return most;
  }

  /** Visits the copies whose boxes pass a test. */
  #search(test: BoxTest, limit: { readonly far: number }, visit: (index: number) => void): void {
    const box = new Float64Array(BOX);
    this.hierarchy.search(test, limit, (index) => {
      this.measure(index, box);
      const entry = test(box, 0, 0);
      if (entry < Infinity && entry <= limit.far && !this.#isMissing(index)) visit(index);
    });
  }

  raycast(cast: Cast, row: number): void {
    const { one, copies, padding } = this;
    const { store, view } = cast;
    const outer = outerOf(store, row);
    const inverse = new Float64Array(AFFINE);
    const test =
      padding || !invert(inverse, outer)
        ? inWorld(outer, rayTest(cast, pixelMargin(view)), padding)
        : rayTest({ origin: transform(inverse, 0, cast.origin), direction: transform(inverse, 0, cast.direction, 0) });
    let index = 0;
    const report = (hit: RowHit): void => {
      const value = copies.values?.list[index] ?? hit.value;
      cast.report({ ...hit, index, value, opaque: hit.opaque && (copies.colors?.[index] ?? ~0) >>> 24 === 255 });
      each.far = cast.far;
    };
    const each = { ...cast, report };
    this.#search(test, 'look' in one ? { far: Infinity } : cast, (found) => {
      const m = this.place((index = found), outer);
      if ('look' in one) one.raycast(each, row, m.slice());
      else raycastGeometry(one, each, row, m);
    });
  }

  /** Visits the copies whose boxes may be in a region, each with its matrix to the world, until `visit` returns true. */
  eachInside(
    { store, view, planes }: Omit<Region, 'rect'>,
    row: number,
    visit: (m: Float64Array, index: number) => boolean,
  ): boolean {
    const outer = outerOf(store, row);
    const limit = { far: 0 };
    this.#search(inWorld(outer, planesTest(planes, view.eye, pixelMargin(view)), this.padding), limit, (index) => {
      if (visit(this.place(index, outer), index)) limit.far = -Infinity;
    });
    return !!limit.far;
  }

  touches(region: Region, row: number): boolean {
    const { one } = this;
    return this.eachInside(region, row, (m) =>
      'look' in one ? one.touches(region, row, m) : geometryTouches(one, region, row, m),
    );
  }

  prepare(): void {
    (this.one as Content).prepare?.();
    if (this.copies.count > MANY) void this.hierarchy.prepare();
  }
}

const outerOf = (store: Store, row: number): Float64Array => store.contentMatrix(row, new Float64Array(AFFINE));

/** A test of world boxes as a test of boxes in the space that `outer` leads out of. */
export function inWorld(outer: Float64Array, test: BoxTest, padding = 0): BoxTest {
  const box = new Float64Array(BOX);
  const bounds = { min: [0, 0, 0] as [number, number, number], max: [0, 0, 0] as [number, number, number] };
  return (boxes, at) => {
    for (let axis = 0; axis < 3; axis++) {
      bounds.min[axis] = boxes[at + axis];
      bounds.max[axis] = boxes[at + axis + 3];
    }
    measureBox(box, 0, outer, bounds);
    return test(box, 0, padding);
  };
}
