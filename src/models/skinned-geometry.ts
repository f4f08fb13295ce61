// One pose of a skinned mesh. The GPU skins what is drawn; vertices are worked out here only when a pick, a fit or edges ask.
import { type Geometry, SLOW_TO_PICK } from '../geometry/geometry.js';
import { AFFINE } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfBox, BOX, centreOf, clearBox, isEmptyBox } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import type { Cast, Region } from '../picking/cast.js';
import type { Content } from '../scene/content.js';
import { contentOf } from './asset.js';
import { deform } from './deform.js';
import type { Primitive } from './types.js';

/** A joint's number, and the centre and half size of the box round the vertices that it moves. */
const JOINT_BOX = 7;
/** Stands for the joint of vertices that have none. */
const NO_JOINT = 2 ** 32 - 2;

const jointBoxes = new WeakMap<Primitive, Float64Array>();

function jointBoxesOf({ positions, influences }: Primitive): Float64Array {
  const boxes: Float64Array[] = [];
  const grow = (joint: number, at: number): void => {
    const box = (boxes[joint] ??= clearBox(new Float64Array(BOX)));
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (value < box[axis]) box[axis] = value;
      if (value > box[axis + 3]) box[axis + 3] = value;
    }
  };
  for (let at = 0, first = 0; at < positions.length; at += 3, first += 4) {
    let moved = false;
    for (let set = 0; set < influences!.length; set++) {
      const { joints, weights } = influences![set];
      for (let slot = first; slot < first + 4; slot++) {
        if (!(weights[slot] > 0 && (joints[slot] | 0) >= 0)) continue;
        grow(joints[slot] | 0, at);
        moved = true;
      }
    }
    if (!moved) grow(NO_JOINT, at);
  }
  const entryOf = ([joint, box]: [string, Float64Array]): number[] =>
    isEmptyBox(box) ? [] : [+joint, ...centreOf(boundsOfBox(box)!), ...[0, 1, 2].map((axis) => (box[axis + 3] - box[axis]) / 2)];
  return Float64Array.from(Object.entries(boxes).flatMap(entryOf));
}

const box = new Float64Array(BOX);

/** A vertex lies between the places that its joints would each take it to, and so within their boxes. */
function boundsOf(primitive: Primitive, m: Float64Array): Bounds | null {
  const list = cached(jointBoxes, primitive, () => jointBoxesOf(primitive));
  clearBox(box);
  for (let at = 0; at < list.length; at += JOINT_BOX) {
    for (let axis = 0, from = list[at] * AFFINE; axis < 3; axis++, from++) {
      let centre = primitive.origin[axis];
      let half: number;
      if (from < m.length) {
        const row = from | 0;
        centre += m[row] * list[at + 1] + m[row + 3] * list[at + 2] + m[row + 6] * list[at + 3] + m[row + 9];
        half = Math.abs(m[row]) * list[at + 4] + Math.abs(m[row + 3]) * list[at + 5] + Math.abs(m[row + 6]) * list[at + 6];
      } else {
        centre += list[at + 1 + axis];
        half = list[at + 4 + axis];
      }
      // Vertices are rounded to floats.
      half += (half + Math.abs(centre)) * 1e-6;
      if (centre - half < box[axis]) box[axis] = centre - half;
      if (centre + half > box[axis + 3]) box[axis + 3] = centre + half;
    }
  }
  return boundsOfBox(box);
}

/** For each vertex on the GPU, at rest. */
export const restWords = ({ normals, tangents, influences }: Primitive): number =>
  3 + (normals ? 3 : 0) + (tangents ? 4 : 0) + influences!.length * 8;

/** Whether one GPU buffer holds it at rest. */
export const canSkinOnGpu = (primitive: Primitive): boolean =>
  primitive.topology === 'triangles' && (restWords(primitive) * primitive.positions.length) / 3 <= 2 ** 25;

/** A primitive's content as morphs and joints leave it, worked out at once. */
export function deformed(primitive: Primitive, rest: Geometry, weights: readonly number[], joints?: Float64Array): Content {
  return Object.assign(contentOf({ ...primitive, indices: rest.indices, ...deform(primitive, weights, joints) }), { rest });
}

export class SkinnedGeometry implements Geometry {
  readonly kind = 'surface';
  readonly common = false;
  readonly bounds: Bounds | null;
  readonly pivot?: Vec3;
  readonly triangles: number;
  readonly translucent: boolean;
  readonly centre: Vec3;
  readonly indices: Uint32Array;
  readonly uvs?: Float32Array;
  readonly uvs2?: Float32Array;
  readonly colors?: Uint32Array;
  #skinned?: Geometry = undefined;

  /** `body` is a copy of `rest` that all poses of one instance share, and under which the GPU keeps the skinned vertices. `joints` is as for `deform`. */
  constructor(
    readonly primitive: Primitive,
    readonly rest: Geometry,
    readonly body: Geometry,
    readonly joints: Float64Array,
  ) {
    this.bounds = rest.bounds && boundsOf(primitive, joints);
    this.pivot = this.bounds ? centreOf(this.bounds) : undefined;
    this.triangles = rest.triangles;
    this.translucent = rest.translucent;
    this.centre = rest.centre;
    this.indices = rest.indices;
    this.uvs = rest.uvs;
    this.uvs2 = rest.uvs2;
    this.colors = rest.colors;
  }

  get #exact(): Geometry {
    return (this.#skinned ??= deformed(this.primitive, this.rest, [], this.joints) as Geometry);
  }

  get positions(): Float32Array {
    return this.#exact.positions;
  }

  get normals(): Float32Array | undefined {
    return this.#exact.normals;
  }

  get tangents(): Uint32Array | undefined {
    return this.#exact.tangents;
  }

  reach(x: number, y: number, z: number): number {
    return this.#exact.reach(x, y, z);
  }

  raycast(cast: Cast, row: number): void {
    this.#exact.raycast(cast, row);
  }

  touches(region: Region, row: number): boolean {
    return this.#exact.touches(region, row);
  }

  prepare(): void {
    if (this.triangles > SLOW_TO_PICK) this.#exact.prepare();
  }
}
