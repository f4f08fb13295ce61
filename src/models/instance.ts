// One instance of an asset in a store: a row for each node, and under it a row for each submesh. A <d3-part>'s row goes between the two.
import { Geometry } from '../geometry/geometry.js';
import { AFFINE, IDENTITY, invert, multiply, scaleAndMove, setMatrix, setQuaternion } from '../math/affine.js';
import { areEqual, cached } from '../math/arrays.js';
import type { Vec3, Vec4 } from '../math/types.js';
import { TRANSFORM } from '../scene/changes.js';
import type { Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { BLACK, packColor, WHITE } from '../values/color.js';
import { bindClip, type BoundClip, type LivePose, sample } from './animate.js';
import type { Asset, AssetNode } from './asset.js';
import { canDeform, inverseBindsOf } from './deform.js';
import { canSkinOnGpu, deformed, SkinnedGeometry } from './skinned-geometry.js';
import type { Clip, Instances, Pose } from './types.js';

const NO_ROTATION: Vec4 = [0, 0, 0, 1];
const NOTHING: readonly number[] = [];

function writePose(out: Float64Array, at: number, { translation, rotation, scale }: Omit<Pose | LivePose, 'weights'>): void {
  setQuaternion(out, at, rotation[3] || rotation.some(Boolean) ? (rotation as Vec4) : NO_ROTATION);
  scaleAndMove(out, at, scale as Vec3, translation as Vec3);
}

function instancePose({ translations, rotations, scales }: Instances, index: number): Omit<LivePose, 'weights'> {
  const item = (values: Float32Array | undefined, fallback: readonly number[]): number[] =>
    fallback.map((otherwise, i) => values?.[index * fallback.length + i] ?? otherwise);
  return { translation: item(translations, [0, 0, 0]), rotation: item(rotations, NO_ROTATION), scale: item(scales, [1, 1, 1]) };
}

/** The weights and joints that a node was last deformed by, and for each submesh the `body` that its poses share. */
interface Deformed {
  weights?: readonly number[];
  joints?: Float64Array;
  readonly bodies: Geometry[];
}

/** Scratch: each node's transform to the root's space, inserted rows included. The root's own comes first. */
let nodeMatrices = new Float64Array(0);
const matrixOffset = (node: number): number => (node + 1) * AFFINE;
const scratch = new Float64Array(AFFINE);
const IDENTITY_AFFINE = Float64Array.from(IDENTITY);

export class ModelInstance {
  readonly skinned: boolean = false;
  readonly #nodeRows: number[];
  /** By node: for each instance, a row for each submesh. */
  readonly #submeshRows: number[][];
  #nodesByRow?: Map<number, number> = undefined;
  /** By node, from the outermost in. */
  #inserted?: Map<number, number[]> = undefined;
  /** The keys last given to `override`: the root's, and by inserted row. */
  #overridden?: string = undefined;
  #overrides?: Map<number, string> = undefined;
  /** By the nodes that have morph targets or a skin. */
  #deformed?: Map<number, Deformed> = undefined;
  #playing?: BoundClip = undefined;

  constructor(
    readonly store: Store,
    readonly root: number,
    readonly asset: Asset,
  ) {
    const { nodes } = asset;
    // Sized up front, since `push` would reserve sixteen spare slots in each of thousands of instances.
    this.#nodeRows = new Array(nodes.length);
    this.#submeshRows = new Array(nodes.length);
    for (let index = 0; index < nodes.length; index++) {
      const { parent, submeshes, instances, skin } = nodes[index];
      const row = (this.#nodeRows[index] = store.add(parent < 0 ? root : this.#nodeRows[parent]));
      const rows = (this.#submeshRows[index] = new Array(submeshes.length * (instances?.count ?? 1)));
      this.#resetPose(index);
      for (let at = 0; at < rows.length; at++) {
        const { content, primitive } = submeshes[at % submeshes.length];
        store.setContent((rows[at] = store.add(row)), content);
        if (instances) writePose(store.local, rows[at] * AFFINE, instancePose(instances, Math.floor(at / submeshes.length)));
        if (at < submeshes.length && canDeform(primitive, !!skin)) (this.#deformed ??= new Map()).set(index, { bodies: [] });
      }
      if (skin) this.skinned = true;
    }
  }

  /** From a node's row, or a row inserted at it, to the node. */
  get #nodeOfRow(): Map<number, number> {
    return (this.#nodesByRow ??= new Map(this.#nodeRows.map((row, node) => [row, node])));
  }

  #resetPose(index: number): void {
    const node = this.asset.nodes[index];
    if (node.matrix) setMatrix(this.store.local, this.#nodeRows[index] * AFFINE, node.matrix);
    else writePose(this.store.local, this.#nodeRows[index] * AFFINE, node);
    this.store.touch(this.#nodeRows[index], TRANSFORM);
  }

  /** The name of the nearest named node at or above a row. */
  partAt(row: number): string | null {
    for (; row !== this.root && row !== NONE; row = this.store.parent[row]) {
      const name = this.asset.nodes[this.#nodeOfRow.get(row) ?? -1]?.name;
      if (name) return name;
    }
    return null;
  }

  /** Makes `row` the parent of a node's submeshes and child nodes. */
  #reparent(node: number, row: number): void {
    const { nodes } = this.asset;
    for (const submeshRow of this.#submeshRows[node]) this.store.move(submeshRow, row);
    for (let child = node + 1; child < nodes[node].end; child = nodes[child].end) this.store.move(this.#nodeRows[child], row);
  }

  #link(node: number): void {
    let above = this.#nodeRows[node];
    for (const row of this.#inserted?.get(node) ?? NOTHING) {
      this.store.move(row, above);
      above = row;
    }
    this.#reparent(node, above);
  }

  /** Puts a row between a node and all that it holds. */
  insert(row: number, node: number): void {
    cached((this.#inserted ??= new Map()), node, () => []).push(row);
    this.#nodeOfRow.set(row, node);
    this.#link(node);
  }

  /** Takes an inserted row out of the tree again. */
  extract(row: number): void {
    const node = this.#nodeOfRow.get(row);
    if (node === undefined) return;
    this.override(row, '');
    this.#overrides?.delete(row);
    this.#nodeOfRow.delete(row);
    const rows = this.#inserted!.get(node)!;
    rows.splice(rows.indexOf(row), 1);
    this.#link(node);
    this.store.move(row, NONE);
  }

  /** Leaves some fields of the materials below the root, or below an inserted row, to be inherited. `key` lists them with spaces. */
  override(row: number, key: string): void {
    const { nodes, styleOf } = this.asset;
    const first = row === this.root ? -1 : this.#nodeOfRow.get(row);
    if (first === undefined || key === (row === this.root ? this.#overridden : (this.#overrides?.get(row) ?? ''))) return;
    if (row === this.root) this.#overridden = key;
    else (this.#overrides ??= new Map()).set(row, key);
    const known = this.#overrides && new Map([[this.root, this.#overridden ?? '']]);
    for (let node = Math.max(first, 0); node < (first < 0 ? nodes.length : nodes[first].end); node++) {
      const { submeshes } = nodes[node];
      this.#submeshRows[node].forEach((submeshRow, index) => {
        const { material, topology } = submeshes[index % submeshes.length].primitive;
        if (!material) return;
        const overridden = known ? this.#overriddenAt(this.store.parent[submeshRow], known) : key;
        this.store.setStyle(submeshRow, styleOf(material, overridden));
        // On a surface the material's colour multiplies the row's, which would otherwise be that of a group above.
        const color = material.color && !overridden.includes('color') ? packColor(...material.color) | BLACK : null;
        this.store.setLook(submeshRow, color && (topology === 'triangles' ? WHITE : color >>> 0), 1, 0);
      });
    }
  }

  #overriddenAt(row: number, known: Map<number, string>): string {
    return cached(known, row, () => {
      const [above, own] = [this.#overriddenAt(this.store.parent[row], known), this.#overrides!.get(row)];
      return own ? [...new Set(`${above} ${own}`.split(' '))].sort().join(' ') : above;
    });
  }

  /** Moves the nodes to a moment of a clip, or to rest, and updates skins and morphs. */
  pose(clip: Clip | undefined, time: number): void {
    if (clip !== this.#playing?.clip) {
      this.#playing?.moved.forEach((_, node) => this.#resetPose(node));
      this.#playing = clip && bindClip(clip, this.asset);
    }
    if (this.#playing) {
      const { moved, targets } = this.#playing;
      for (let at = 0; at < targets.length; at++) sample(clip!.channels[at], time, targets[at]);
      moved.forEach((pose, node) => {
        writePose(this.store.local, this.#nodeRows[node] * AFFINE, pose);
        // Most joints have no mesh below them, so the store need not know that they moved.
        if (this.#inserted || this.asset.nodes[node].hasMeshes) this.store.touch(this.#nodeRows[node], TRANSFORM);
      });
    }
    if (this.skinned) this.#updateNodeMatrices();
    this.#deformed?.forEach((last, node) => this.#deform(node, last));
  }

  /** Fills `nodeMatrices`. */
  #updateNodeMatrices(): void {
    const { nodes } = this.asset;
    const { local } = this.store;
    if (nodeMatrices.length < (nodes.length + 1) * AFFINE)
      (nodeMatrices = new Float64Array((nodes.length + 1) * AFFINE)).set(IDENTITY);
    for (let node = 0; node < nodes.length; node++) {
      const at = matrixOffset(node);
      multiply(nodeMatrices, at, nodeMatrices, matrixOffset(nodes[node].parent), local, this.#nodeRows[node] * AFFINE);
      if (!this.#inserted) continue;
      for (const row of this.#inserted.get(node) ?? NOTHING) {
        multiply(scratch, 0, nodeMatrices, at, local, row * AFFINE);
        nodeMatrices.set(scratch, at);
      }
    }
  }

  #jointsOf(index: number, { skin, parent }: AssetNode): Float64Array | undefined {
    if (!skin) return undefined;
    // glTF ignores a skinned node's own transform. A row inserted below the node still moves it.
    multiply(scratch, 0, nodeMatrices, matrixOffset(parent), this.store.local, this.#nodeRows[index] * AFFINE);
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

  #deform(index: number, last: Deformed): void {
    const node = this.asset.nodes[index];
    const { weights } = this.#playing?.moved.get(index) ?? node;
    const joints = this.#jointsOf(index, node);
    // At rest, a node whose file gives no weights has an empty list.
    const sameWeights = weights.length === last.weights?.length && weights.every((weight, at) => weight === last.weights![at]);
    if (sameWeights && areEqual(joints ?? IDENTITY_AFFINE, last.joints ?? IDENTITY_AFFINE)) return;
    last.weights = weights.slice();
    last.joints = joints;
    const contents = node.submeshes.map(({ primitive, content }, at) => {
      const rest = content as Geometry;
      if (primitive.targets?.length && weights.some(Boolean)) return deformed(primitive, rest, weights, joints);
      if (!joints || !primitive.influences?.length) return content;
      if (!canSkinOnGpu(primitive)) return deformed(primitive, rest, weights, joints);
      last.bodies[at] ??= Object.assign(Object.create(Geometry.prototype), rest);
      return new SkinnedGeometry(primitive, rest, last.bodies[at], joints);
    });
    this.#submeshRows[index].forEach((row, at) => this.store.setContent(row, contents[at % contents.length]));
  }

  /** Frees its rows. Inserted ones are left outside the tree. */
  destroy(): void {
    for (let node = this.#nodeRows.length - 1; node >= 0; node--) {
      for (const row of this.#submeshRows[node]) this.store.remove(row);
      this.store.remove(this.#nodeRows[node]);
    }
  }
}
