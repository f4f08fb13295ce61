// Chooses the surfaces that are large on the screen and have few triangles, and draws them from near to far.
import type { Geometry } from '../geometry/geometry.js';
import { Repeated } from '../instances/repeated.js';
import { AFFINE, determinant } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfBox, BOX, reachOfBox } from '../math/boxes.js';
import type { Vec3, Vec4 } from '../math/types.js';
import { ORIGIN } from '../math/vectors.js';
import { type Cut, planesCutting } from '../scene/clip.js';
import { measureBox } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { createSlices } from '../slices.js';
import { eachCopy, type RowBoxes } from './items.js';
import { findPatches, type Patch } from './patches.js';
import { CELLS_PER_TRIANGLE, Raster } from './raster.js';
import { type Screen, WORLD } from './screen.js';

/** An occluder spans at least this share of the cells, and so many cells for each of its triangles. */
const LEAST_SHARE = 1 / 400;
const CELLS_FOR_EACH = 8;
/** A mesh with too many triangles for that is searched for large ones, if it spans this share. */
const SEARCHED_SHARE = 1 / 4;
/** What a frame may spend, in cells filled: two or three milliseconds of a phone's time. */
const BUDGET = 500_000;
const CELLS_PER_TEST = 32;
/** A mesh with more is prepared between frames. */
const MAX_PREPARED_AT_ONCE = 512;
const MAX_CANDIDATES = 4096;

interface Candidate {
  readonly distance: number;
  readonly row: number;
  /** -1 for a row that is not repeated. */
  readonly copy: number;
}

const patchesOf = new WeakMap<Geometry, Patch[]>();
const [matrix, box] = [new Float64Array(AFFINE), new Float64Array(BOX)];

function distanceTo(boxes: Float64Array, at: number, eye: Vec3): number {
  let sum = 0;
  for (let axis = 0; axis < 3; axis++) sum += Math.max(boxes[at + axis] - eye[axis], eye[axis] - boxes[at + axis + 3], 0) ** 2;
  return sum;
}

const byDistance = (a: { distance: number }, b: { distance: number }): number => a.distance - b.distance;

export class Occluders {
  /** The work on a large mesh that goes on between frames. */
  preparing?: Promise<void>;
  #raster?: Raster;
  /** Large meshes that an earlier frame wanted. One that is replaced at every frame is never wanted twice. */
  readonly #wanted = new WeakSet<Geometry>();
  readonly #queue = new Set<Geometry>();

  constructor(
    readonly store: Store,
    readonly rows: RowBoxes,
  ) {}

  /** `isSolid` tells the rows whose triangles all write depth in this frame. False if nothing was drawn. */
  draw(screen: Screen, isSolid: (row: number) => boolean): boolean {
    const { store } = this;
    const raster = (this.#raster = new Raster(screen, this.#raster));
    const candidates = this.#gather(screen, isSolid).sort(byDistance);
    const planesOfCut = new Map<Cut, Vec4[]>();
    screen.tests = 0;
    for (const { row, copy } of candidates) {
      if (this.#isSpent) break;
      const content = store.content[row] as Geometry | Repeated<Geometry>;
      const { clip, doubleSided } = store.style[row];
      store.contentMatrix(row, matrix);
      if (content instanceof Repeated) matrix.set(content.place(copy, matrix));
      const planes = clip ? cached(planesOfCut, clip, () => planesCutting(store, row, ORIGIN)) : [];
      this.#drawMesh(content instanceof Repeated ? content.one : content, planes, doubleSided);
    }
    return raster.work > 0;
  }

  get #isSpent(): boolean {
    const { work, screen } = this.#raster!;
    return work + screen.tests * CELLS_PER_TEST > BUDGET;
  }

  #gather(screen: Screen, isSolid: (row: number) => boolean): Candidate[] {
    const { store } = this;
    const { eye } = screen.view;
    const cells = screen.pyramid.columns * screen.pyramid.rows;
    const isLarge = (boxes: Float64Array, at: number): boolean => screen.areaOf(boxes, at) >= cells * LEAST_SHARE;
    const leastFor = ({ triangles }: Geometry): number =>
      Math.max(cells * LEAST_SHARE, Math.min(triangles * CELLS_FOR_EACH, cells * SEARCHED_SHARE));
    const candidates: Candidate[] = [];
    const sets: number[] = [];
    screen.place(WORLD);
    this.rows.each(isLarge, (row) => {
      const content = store.content[row] as Geometry | Repeated<Geometry>;
      const mesh = content instanceof Repeated ? content.one : content;
      if (mesh.rest || screen.areaOf(store.boxes, row * BOX) < leastFor(mesh) || !isSolid(row)) return true;
      if (content instanceof Repeated) sets.push(row);
      else candidates.push({ distance: distanceTo(store.boxes, row * BOX, eye), row, copy: -1 });
      return true;
    });
    screen.tests = 0;
    for (const row of sets) {
      const repeated = store.content[row] as Repeated<Geometry>;
      const least = leastFor(repeated.one);
      const hasRoom = (): boolean => candidates.length < MAX_CANDIDATES && !this.#isSpent;
      screen.place(store.contentMatrix(row, matrix));
      eachCopy(
        repeated,
        (boxes, at) => hasRoom() && screen.areaOf(boxes, at) >= least,
        (copy, own) => {
          if (screen.areaOf(own, 0) < least) return true;
          measureBox(box, 0, repeated.place(copy, matrix), repeated.one.bounds!);
          candidates.push({ distance: distanceTo(box, 0, eye), row, copy });
          return hasRoom();
        },
      );
    }
    return candidates;
  }

  /** At `matrix`. What any of `planes` cuts is left out. */
  #drawMesh(mesh: Geometry, planes: readonly Vec4[], doubleSided: boolean): void {
    const raster = this.#raster!;
    const { screen } = raster;
    screen.place(matrix);
    measureBox(box, 0, WORLD, mesh.bounds!);
    if (!screen.shows(box, 0)) return;
    const patches = patchesOf.get(mesh) ?? this.#prepare(mesh);
    const least = screen.pyramid.columns * screen.pyramid.rows * LEAST_SHARE;
    const chosen: { patch: Patch; distance: number }[] = [];
    for (const patch of patches) {
      if (screen.areaOf(patch.box, 0) < Math.max(least, (patch.across.length / 3) * CELLS_FOR_EACH)) continue;
      measureBox(box, 0, matrix, boundsOfBox(patch.box)!);
      if (planes.every(([x, y, z, d]) => reachOfBox(box, 0, x, y, z) <= d))
        chosen.push({ patch, distance: distanceTo(box, 0, screen.view.eye) });
    }
    for (const { patch } of chosen.sort(byDistance)) {
      if (this.#isSpent) return;
      if (patches.length === 1 || screen.shows(patch.box, 0))
        raster.draw(patch, mesh.centre, determinant(matrix) < 0, doubleSided);
    }
  }

  /** Gives none for a large mesh, until a later frame. */
  #prepare(mesh: Geometry): Patch[] {
    if (mesh.triangles <= MAX_PREPARED_AT_ONCE) {
      const steps = findPatches(mesh);
      let step = steps.next();
      while (!step.done) step = steps.next();
      patchesOf.set(mesh, step.value);
      this.#raster!.work += mesh.triangles * CELLS_PER_TRIANGLE * 2;
      return step.value;
    }
    if (this.#wanted.has(mesh)) this.#queue.add(mesh);
    this.#wanted.add(mesh);
    if (this.#queue.size) this.preparing ??= this.#prepareQueue();
    return [];
  }

  async #prepareQueue(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    const slices = createSlices();
    for (const mesh of this.#queue) {
      const steps = findPatches(mesh);
      let step;
      while (!(step = steps.next()).done) await slices.yieldIfDue();
      patchesOf.set(mesh, step.value);
      this.#queue.delete(mesh);
    }
    this.preparing = undefined;
  }
}
