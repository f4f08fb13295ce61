// Keeps the skinned and morphed meshes of one instance of a model in step with its pose.
import { Geometry } from '../geometry/geometry.js';
import { AFFINE, IDENTITY, invert, multiply } from '../math/affine.js';
import { areEqual } from '../math/arrays.js';
import type { Content } from '../scene/content.js';
import type { Store } from '../scene/store.js';
import type { AssetNode } from './asset.js';
import { inverseBindsOf } from './deform.js';
import { canSkinOnGpu, deformed, SkinnedGeometry } from './skinned-geometry.js';

/** The weights and joints that a node was last deformed by, and for each submesh the `body` that its poses share. */
export interface Deformed {
  weights?: readonly number[];
  joints?: Float64Array;
  readonly bodies: Geometry[];
}

/** Scratch: each node's transform to the root's space, inserted rows included. The root's own comes first. */
let nodeMatrices = new Float64Array(0);
const matrixOffset = (node: number): number => (node + 1) * AFFINE;
const scratch = new Float64Array(AFFINE);
const IDENTITY_AFFINE = Float64Array.from(IDENTITY);
const NOTHING: readonly number[] = [];

export class Deformer {
  /** By the nodes that have morph targets or a skin. */
  readonly deformed = new Map<number, Deformed>();

  constructor(
    readonly store: Store,
    readonly nodes: readonly AssetNode[],
    readonly nodeRows: readonly number[],
  ) {}

  /** Call it before `contentsOf`, if there are skins. `inserted` has the rows between each node and what it holds. */
  placeJoints(inserted: ReadonlyMap<number, number[]> | undefined): void {
    const { nodes } = this;
    const { local } = this.store;
    if (nodeMatrices.length < (nodes.length + 1) * AFFINE)
      (nodeMatrices = new Float64Array((nodes.length + 1) * AFFINE)).set(IDENTITY);
    for (let node = 0; node < nodes.length; node++) {
      const at = matrixOffset(node);
      multiply(nodeMatrices, at, nodeMatrices, matrixOffset(nodes[node].parent), local, this.nodeRows[node] * AFFINE);
      if (!inserted) continue;
      for (const row of inserted.get(node) ?? NOTHING) {
        multiply(scratch, 0, nodeMatrices, at, local, row * AFFINE);
        nodeMatrices.set(scratch, at);
      }
    }
  }

  #jointsOf(index: number, { skin, parent }: AssetNode): Float64Array | undefined {
    if (!skin) return undefined;
    // glTF ignores a skinned node's own transform. A row inserted below the node still moves it.
    multiply(scratch, 0, nodeMatrices, matrixOffset(parent), this.store.local, this.nodeRows[index] * AFFINE);
    if (!invert(scratch, scratch)) return undefined;
    const moved = !areEqual(scratch, IDENTITY_AFFINE);
    const bound = inverseBindsOf(skin);
    const joints = new Float64Array(bound.length);
    for (let slot = 0, at = 0; at < joints.length; slot++, at += AFFINE) {
      multiply(joints, at, nodeMatrices, matrixOffset(skin.joints[slot]), bound, at);
      if (moved) multiply(joints, at, scratch, 0, joints, at);
    }
    return joints;
  }

  /** What each of a node's submeshes shows now, or undefined if that has not changed. */
  contentsOf(index: number, last: Deformed, weights: readonly number[]): Content[] | undefined {
    const node = this.nodes[index];
    const joints = this.#jointsOf(index, node);
    // At rest, a node whose file gives no weights has an empty list.
    const sameWeights = last.weights && areEqual(weights, last.weights);
    if (sameWeights && areEqual(joints ?? IDENTITY_AFFINE, last.joints ?? IDENTITY_AFFINE)) return undefined;
    last.weights = weights.slice();
    last.joints = joints;
    return node.submeshes.map(({ primitive, content }, at) => {
      const rest = content as Geometry;
      if (primitive.targets?.length && weights.some(Boolean)) return deformed(primitive, rest, weights, joints);
      if (!joints || !primitive.influences?.length) return content;
      if (!canSkinOnGpu(primitive)) return deformed(primitive, rest, weights, joints);
      last.bodies[at] ??= Object.assign(Object.create(Geometry.prototype), rest);
      return new SkinnedGeometry(primitive, rest, last.bodies[at], joints);
    });
  }
}
