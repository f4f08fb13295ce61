// Chooses the surfaces that are large on the screen and have few triangles, and draws them from near to far.
import type { Geometry } from '../geometry/geometry.js';
import { meshOf, Repeated, type Shape } from '../instances/repeated.js';
import { AFFINE, determinant } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfBox, BOX, reachOfBox } from '../math/boxes.js';
import type { Vec3, Vec4 } from '../math/types.js';
import { ORIGIN } from '../math/vectors.js';
import { type Cut, planesCutting } from '../scene/clip.js';
import { measureBox } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { createSlices, finish } from '../slices.js';
import { eachCopy, type RowBoxes } from './items.js';
import { findPatches, type Patch } from './patches.js';
import { CELLS_PER_TRIANGLE, type Raster } from './raster.js';
import { WORLD } from './screen.js';

/** Occluders are drawn in rounds, by the least share of the cells that they span, so that the large hide the small from the search. */
const ROUNDS = [1 / 16, 1 / 1000];
/** Each spans so many cells for each of its triangles. */
const CELLS_FOR_EACH = 2;
/** A mesh with too many triangles for that is searched for large ones, if it spans this share. */
const SEARCHED_SHARE = 1 / 4;
/** What a frame may spend, in cells filled: two or three milliseconds of a phone's time. */
export const BUDGET = 500_000;
/** A mesh with more triangles is prepared between frames, and so are those after the first few that a search meets. */
const MAX_PREPARED_AT_ONCE = 512;
const MESHES_AT_ONCE = 12;
const MAX_CANDIDATES = 2048;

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
  /** The work on meshes that goes on between frames. */
  preparing?: Promise<void>;
  /** Meshes that an earlier frame wanted. One that is replaced at every frame is never wanted twice. */
  readonly #wanted = new WeakSet<Geometry>();
  readonly #queue = new Set<Geometry>();
  #preparedNow = 0;

  constructor(
    readonly store: Store,
    readonly rows: RowBoxes,
  ) {}

  /** `isSolid` tells the rows whose triangles all write depth in this frame. False if nothing was drawn. */
  draw(raster: Raster, isSolid: (row: number) => boolean): boolean {
    const { screen } = raster;
    const planesOfCut = new Map<Cut, Vec4[]>();
    let most = Infinity;
    this.#preparedNow = 0;
    for (const share of ROUNDS) {
      for (const { row, copy } of this.#gather(raster, share * screen.size, most, isSolid).sort(byDistance)) {
        if (raster.cost > BUDGET) break;
        const content = this.store.content[row] as Shape;
        const { clip, doubleSided } = this.store.style[row];
        this.store.contentMatrix(row, matrix);
        if (content instanceof Repeated) matrix.set(content.place(copy, matrix));
        const planes = clip ? cached(planesOfCut, clip, () => planesCutting(this.store, row, ORIGIN)) : [];
        this.#drawMesh(raster, meshOf(content), planes, doubleSided);
      }
      // With no large ones, the small would cost more to find than they are likely to hide.
      if (!raster.work) return false;
      most = share * screen.size;
    }
    return true;
  }

  /** Those that span at least `least` cells, and fewer than `most`. */
  #gather(raster: Raster, least: number, most: number, isSolid: (row: number) => boolean): Candidate[] {
    const { store } = this;
    const { screen } = raster;
    const { eye } = screen.view;
    const leastFor = ({ triangles }: Geometry): number =>
      Math.max(least, Math.min(triangles * CELLS_FOR_EACH, screen.size * SEARCHED_SHARE));
    const spans = (cells: number) => (boxes: Float64Array, at: number) => screen.areaOf(boxes, at, cells) > 0;
    const candidates: Candidate[] = [];
    const sets: number[] = [];
    screen.place(WORLD);
    this.rows.each(spans(least), (row) => {
      const content = store.content[row] as Shape;
      const mesh = meshOf(content);
      const area = screen.areaOf(store.boxes, row * BOX, leastFor(mesh));
      if (!area || mesh.rest || !isSolid(row)) return true;
      if (content instanceof Repeated) sets.push(row);
      else if (area < most) candidates.push({ distance: distanceTo(store.boxes, row * BOX, eye), row, copy: -1 });
      return candidates.length < MAX_CANDIDATES;
    });
    for (const row of sets) {
      const repeated = store.content[row] as Repeated<Geometry>;
      const cells = leastFor(repeated.one);
      if (cells >= most || raster.cost > BUDGET) continue;
      screen.place(store.contentMatrix(row, matrix));
      eachCopy(repeated, spans(cells), (copy, own) => {
        const area = screen.areaOf(own, 0, cells);
        if (area && area < most) {
          measureBox(box, 0, repeated.place(copy, matrix), repeated.one.bounds!);
          candidates.push({ distance: distanceTo(box, 0, eye), row, copy });
        }
        return candidates.length < MAX_CANDIDATES && raster.cost <= BUDGET;
      });
    }
    return candidates;
  }

  /** At `matrix`. What any of `planes` cuts is left out. */
  #drawMesh(raster: Raster, mesh: Geometry, planes: readonly Vec4[], doubleSided: boolean): void {
    const { screen } = raster;
    screen.place(matrix);
    measureBox(box, 0, WORLD, mesh.bounds!);
    if (!screen.shows(box, 0)) return;
    const patches = patchesOf.get(mesh) ?? this.#prepare(raster, mesh);
    const least = screen.size * ROUNDS.at(-1)!;
    const chosen: { patch: Patch; distance: number }[] = [];
    for (const patch of patches) {
      if (!screen.areaOf(patch.box, 0, Math.max(least, (patch.across.length / 3) * CELLS_FOR_EACH))) continue;
      measureBox(box, 0, matrix, boundsOfBox(patch.box)!);
      if (planes.every(([x, y, z, d]) => reachOfBox(box, 0, x, y, z) <= d))
        chosen.push({ patch, distance: distanceTo(box, 0, screen.view.eye) });
    }
    for (const { patch } of chosen.sort(byDistance)) {
      if (raster.cost > BUDGET) return;
      if (patches.length === 1 || screen.shows(patch.box, 0))
        raster.draw(patch, mesh.centre, determinant(matrix) < 0, doubleSided);
    }
  }

  /** Gives none for a mesh that must wait for a later frame. */
  #prepare(raster: Raster, mesh: Geometry): Patch[] {
    if (mesh.triangles <= MAX_PREPARED_AT_ONCE && this.#preparedNow++ < MESHES_AT_ONCE) {
      const patches = finish(findPatches(mesh));
      patchesOf.set(mesh, patches);
      raster.work += mesh.triangles * CELLS_PER_TRIANGLE * 2;
      return patches;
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
