// The outlines of a mesh: its creases, and where a plane cuts it. Siblings share theirs, measured from the first one's centre.
import { isClosed } from '../geometry/closed.js';
import { Geometry } from '../geometry/geometry.js';
import type { Repeated } from '../instances/repeated.js';
import { findEdges, SHARP } from '../lines/edges.js';
import { cached, withRoom } from '../math/arrays.js';
import { clipPolygon } from '../math/polygons.js';
import type { Vec3 } from '../math/types.js';
import { add, distance, dot, subtract, vectorAt } from '../math/vectors.js';
import { eachFaceInside } from '../picking/triangles.js';
import type { Content } from '../scene/content.js';
import type { Store } from '../scene/store.js';
import { createSlices, finish, nextTask } from '../slices.js';
import { type Outline, outlineOf } from './outline.js';

/** A mesh keeps this many sections, which rows that share it may each cut elsewhere. */
const MAX_SECTIONS = 64;
const MAX_SECTION_FACES = 20_000;

/** Two points for each crease and border. */
function* creasesOf(meshes: readonly Geometry[]): Generator<void, Float32Array> {
  let ends = new Float32Array(0);
  let count = 0;
  for (const mesh of meshes) {
    const { indices, extraPoints } = yield* findEdges(mesh);
    ends = withRoom(ends, count + (indices.length / 4) * 6);
    const { positions } = mesh;
    const shift = subtract(mesh.centre, meshes[0].centre);
    for (let edge = 0; edge < indices.length; edge += 4) {
      for (let part = 0; part < 6 && indices[edge + 3] >= SHARP; part++) {
        const at = indices[edge + +(part > 2)] * 3 + (part % 3);
        ends[count++] = (positions[at] ?? extraPoints[at - positions.length]) + shift[part % 3];
      }
      if (edge % 2 ** 16 === 0) yield;
    }
  }
  return ends.subarray(0, count);
}

export class MeshOutlines {
  /** Undefined until `steps` has ended. */
  creases?: Outline;
  readonly steps = this.#findCreases();
  readonly size: number = 0;
  readonly triangles: number = 0;
  readonly #sections = new Map<string, Outline | null>();

  constructor(readonly meshes: readonly Geometry[]) {
    for (const { bounds, centre, triangles } of meshes) {
      // Floats that lie far from their origin are rounded more than the mesh's size would say.
      this.size = Math.max(this.size, ...subtract(bounds!.max, bounds!.min), distance(bounds!.min, centre) / 10);
      this.triangles += triangles;
    }
  }

  /** Whether `steps` would search no more triangles. An open mesh is searched together with the nodes that may complete it. */
  fitsIn(triangles: number): boolean {
    if (this.triangles > triangles) return false;
    return this.meshes.every((mesh) => {
      let left = triangles;
      return !mesh.cousins || isClosed(mesh) || mesh.cousins.every((cousin) => (left -= cousin.triangles) >= 0);
    });
  }

  *#findCreases(): Generator<void> {
    const { apex } = this.meshes[0];
    const ends = yield* creasesOf(this.meshes);
    this.creases = yield* outlineOf(ends, this.size, apex && [{ snap: 'vertex', from: apex }]);
  }

  /** Visits the faces that may be inside some planes, until `visit` returns true. */
  eachFace(planes: Float64Array, visit: (corners: Vec3[]) => boolean | void): boolean {
    return this.meshes.some((mesh, at) => {
      if (!at) return eachFaceInside(mesh, planes, visit);
      const shift = subtract(mesh.centre, this.meshes[0].centre);
      const shifted = planes.map((part, at) => (at % 4 < 3 ? part : part + dot(shift, vectorAt(planes, at - 3))));
      return eachFaceInside(mesh, shifted, (corners) => visit(corners.map((corner) => add(corner, shift))));
    });
  }

  /** The creases inside some planes, from the faces there alone. Null if those are more than `limit`. */
  creasesInside(planes: Float64Array, limit: number): Outline | null {
    const positions = new Float32Array(Math.floor(limit) * 9);
    let count = 0;
    const isTooLarge = this.eachFace(planes, (corners) => {
      if (count === positions.length) return true;
      for (let at = 0; at < 9; at++) positions[count++] = corners[(at / 3) | 0][at % 3];
    });
    if (isTooLarge) return null;
    // The bounds say which vertices are one.
    const patch = Object.assign(new Geometry({ positions: positions.subarray(0, count) }), { bounds: this.meshes[0].bounds });
    const ends = finish(creasesOf([patch]));
    // The patch's own border is outside the planes.
    const inside: number[] = [];
    for (let at = 0; at < ends.length; at += 6) {
      const segment = [vectorAt(ends, at), vectorAt(ends, at + 3)];
      if (clipPolygon(segment, planes)[0]) inside.push(...segment.flat());
    }
    return finish(outlineOf(new Float32Array(inside), this.size));
  }

  /** Where the surface passes through a plane, inside some others. Null if more than `limit` faces do. */
  sectionInside(plane: Float64Array, planes: Iterable<number>, limit: number): Outline | null {
    const ends: number[] = [];
    const isTooLong = this.eachFace(Float64Array.of(...plane, ...plane.map((part) => -part), ...planes), (corners) => {
      corners.forEach((corner, at) => ends.push(...(crossingOf(plane, corner, corners[(at + 1) % 3]) ?? [])));
      return --limit < 0;
    });
    return isTooLong ? null : finish(outlineOf(new Float32Array(ends), this.size));
  }

  /** The whole of it, unless that would hold up the page. */
  section(plane: Float64Array): Outline | null {
    if (this.#sections.size > MAX_SECTIONS) this.#sections.clear();
    return cached(this.#sections, plane.join(), () => this.sectionInside(plane, [], MAX_SECTION_FACES));
  }
}

export const heightOver = (plane: Float64Array, point: Vec3): number => dot(vectorAt(plane, 0), point) + plane[3];

/** Where a segment passes through a plane, if it does. */
export function crossingOf(plane: Float64Array, from: Vec3, to: Vec3): Vec3 | undefined {
  const [start, end] = [heightOver(plane, from), heightOver(plane, to)];
  if (start > 0 !== end > 0) return add(from, subtract(to, from), start / (start - end));
}

const known = new WeakMap<object, MeshOutlines>();

/** Of a mesh, or of the one that is repeated. */
export function outlinesOf(content: Content | undefined): MeshOutlines | undefined {
  if (!content?.triangles) return;
  const shown = (content as Repeated<Geometry>).one ?? content;
  const mesh = shown.plain ?? shown;
  return cached(known, mesh.siblings ?? mesh, () => new MeshOutlines(mesh.siblings ?? [mesh]));
}

async function findAllCreases(store: Store): Promise<void> {
  // The task that asks may already have spent a whole snap's budget.
  await nextTask();
  const slices = createSlices();
  for (let row = 0; row < store.size; row++) {
    const content = store.shown(row) as Geometry | undefined;
    // A pose would be gone before it was done, and so may a mesh be.
    const outlines = content?.rest ? undefined : outlinesOf(content);
    while (outlines && !outlines.creases && store.content[row] === content) {
      await slices.yieldIfDue();
      outlines.steps.next();
    }
  }
}

const preparing = new WeakMap<Store, Promise<void>>();

/** Finds the creases of all that a store shows, in short tasks. */
export const prepareSnapping = (store: Store): Promise<void> =>
  cached(preparing, store, () => findAllCreases(store).finally(() => preparing.delete(store)));
