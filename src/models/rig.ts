// One showing of an asset: a row for each node, and under it a row for each piece. Other rows may be inserted between the two.
import type { Geometry } from '../geometry/geometry.js';
import { AFFINE, IDENTITY, invert, multiply, scaleAndMove, setMatrix, setQuaternion } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import type { Vec3, Vec4 } from '../math/types.js';
import { TRANSFORM } from '../scene/changes.js';
import type { Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { BLACK, packColor, WHITE } from '../values/color.js';
import { sample } from './animate.js';
import { type Asset, type AssetNode, contentOf } from './asset.js';
import { canDeform, deform } from './deform.js';
import type { Clip, Instances, Pose } from './types.js';

type LivePose = Record<keyof Pose, number[]>;

const UNTURNED: Vec4 = [0, 0, 0, 1];

function writePose(out: Float64Array, at: number, { translation, rotation, scale }: Omit<Pose | LivePose, 'weights'>): void {
  setQuaternion(out, at, rotation.some(Boolean) ? (rotation as Vec4) : UNTURNED);
  scaleAndMove(out, at, scale as Vec3, translation as Vec3);
}

function instancePose({ translations, rotations, scales }: Instances, index: number): Omit<LivePose, 'weights'> {
  const item = (values: Float32Array | undefined, fallback: readonly number[]): number[] =>
    fallback.map((otherwise, i) => values?.[index * fallback.length + i] ?? otherwise);
  return { translation: item(translations, [0, 0, 0]), rotation: item(rotations, UNTURNED), scale: item(scales, [1, 1, 1]) };
}

export class Rig {
  readonly skinned: boolean;
  private readonly nodeRows: number[] = [];
  /** By node: for each instance, a row for each piece. */
  private readonly pieceRows: number[][] = [];
  private readonly nodeOfRow = new Map<number, number>();
  /** By node, from the outermost in. */
  private readonly inserted = new Map<number, number[]>();
  /** By the root or an inserted row. */
  private readonly overrides = new Map<number, string>();
  /** The nodes that have morph targets or a skin, with what they were last posed by. */
  private readonly deformed = new Map<number, ArrayLike<number> | undefined>();
  private moved = new Map<number, LivePose>();
  private clip?: Clip;

  constructor(
    private readonly store: Store,
    private readonly root: number,
    private readonly asset: Asset,
  ) {
    asset.nodes.forEach((node, index) => {
      const row = (this.nodeRows[index] = store.add(node.parent < 0 ? root : this.nodeRows[node.parent]));
      this.nodeOfRow.set(row, index);
      this.rest(index);
      const rows: number[] = (this.pieceRows[index] = []);
      for (let instance = 0; instance < (node.instances?.count ?? 1); instance++) {
        for (const { content } of node.pieces) {
          rows.push(store.add(row));
          store.setContent(rows.at(-1)!, content);
          if (node.instances) writePose(store.local, rows.at(-1)! * AFFINE, instancePose(node.instances, instance));
        }
      }
      if (node.pieces.some(({ primitive }) => canDeform(primitive, !!node.skin))) this.deformed.set(index, undefined);
    });
    this.skinned = asset.nodes.some((node) => node.skin);
  }

  private rest(index: number): void {
    const node = this.asset.nodes[index];
    if (node.matrix) setMatrix(this.store.local, this.nodeRows[index] * AFFINE, node.matrix);
    else writePose(this.store.local, this.nodeRows[index] * AFFINE, node);
    this.store.touch(this.nodeRows[index], TRANSFORM);
  }

  /** The name of the nearest named node at or above a row. */
  partAt(row: number): string | null {
    for (; row !== this.root && row !== NONE; row = this.store.parent[row]) {
      const name = this.asset.nodes[this.nodeOfRow.get(row) ?? -1]?.name;
      if (name) return name;
    }
    return null;
  }

  /** Hangs all that a node holds from another row. */
  private hang(node: number, row: number): void {
    const { nodes } = this.asset;
    for (const piece of this.pieceRows[node]) this.store.move(piece, row);
    for (let child = node + 1; child < nodes[node].end; child = nodes[child].end) this.store.move(this.nodeRows[child], row);
  }

  private link(node: number): void {
    let above = this.nodeRows[node];
    for (const row of this.inserted.get(node) ?? []) {
      this.store.move(row, above);
      above = row;
    }
    this.hang(node, above);
  }

  /** Puts a row between a node and all that it holds. */
  insert(row: number, node: number): void {
    cached(this.inserted, node, () => []).push(row);
    this.nodeOfRow.set(row, node);
    this.link(node);
  }

  /** Takes an inserted row out of the tree again. */
  extract(row: number): void {
    const node = this.nodeOfRow.get(row);
    if (node === undefined) return;
    this.override(row, []);
    this.overrides.delete(row);
    this.nodeOfRow.delete(row);
    this.inserted.set(
      node,
      this.inserted.get(node)!.filter((other) => other !== row),
    );
    this.link(node);
    this.store.move(row, NONE);
  }

  /** Leaves these fields of the materials below the root, or below an inserted row, to be inherited. */
  override(row: number, fields: string[]): void {
    const {
      store,
      asset: { nodes, styleOf },
      overrides,
    } = this;
    const first = this.nodeOfRow.get(row);
    const key = fields.join(' ');
    if ((row !== this.root && first === undefined) || key === (overrides.get(row) ?? (row === this.root ? undefined : '')))
      return;
    overrides.set(row, key);
    const byRow = new Map<number, string>();
    const overriddenAt = (at: number): string =>
      cached(byRow, at, () => {
        const [above, own] = [at === this.root ? '' : overriddenAt(store.parent[at]), overrides.get(at)];
        return own ? [...new Set(`${above} ${own}`.split(' '))].sort().join(' ') : above;
      });
    for (let node = first ?? 0; node < (nodes[first ?? -1]?.end ?? nodes.length); node++) {
      const { pieces } = nodes[node];
      this.pieceRows[node].forEach((piece, index) => {
        const { material, topology } = pieces[index % pieces.length].primitive;
        if (!material) return;
        const overridden = overriddenAt(store.parent[piece]);
        store.setStyle(piece, styleOf(material, overridden));
        // On a surface the material's colour multiplies the row's, which would otherwise be that of a group above.
        const color = material.color && !overridden.includes('color') ? packColor(...material.color) | BLACK : null;
        store.setLook(piece, color && (topology === 'triangles' ? WHITE : color >>> 0), 1, 0);
      });
    }
  }

  /** Moves the nodes to a moment of a clip, or to rest, and brings skins and morphs after them. */
  pose(clip: Clip | undefined, time: number): void {
    const {
      store,
      asset: { nodes },
    } = this;
    if (clip !== this.clip) {
      for (const node of this.moved.keys()) this.rest(node);
      this.clip = clip;
      this.moved = new Map(
        clip?.channels.map(({ node }) => {
          const { translation, rotation, scale, weights } = nodes[node];
          return [node, { translation: [...translation], rotation: [...rotation], scale: [...scale], weights: [...weights] }];
        }),
      );
    }
    for (const channel of clip?.channels ?? []) sample(channel, time, this.moved.get(channel.node)![channel.path]);
    for (const [node, pose] of this.moved) {
      writePose(store.local, this.nodeRows[node] * AFFINE, pose);
      store.touch(this.nodeRows[node], TRANSFORM);
    }
    if (!this.deformed.size) return;
    const placed = new Map([[this.root, Float64Array.from(IDENTITY)]]);
    for (const node of this.deformed.keys()) this.deform(node, placed);
  }

  /** From a row's space to the root's. */
  private placeOf(row: number, placed: Map<number, Float64Array>): Float64Array {
    return cached(placed, row, () => {
      const place = new Float64Array(AFFINE);
      multiply(place, 0, this.placeOf(this.store.parent[row], placed), 0, this.store.local, row * AFFINE);
      return place;
    });
  }

  private jointsOf(index: number, { skin }: AssetNode, placed: Map<number, Float64Array>): Float64Array | undefined {
    const toMesh = new Float64Array(AFFINE);
    // glTF ignores a skinned node's own transform. A row inserted below the node still moves it.
    if (!skin || !invert(toMesh, this.placeOf(this.nodeRows[index], placed))) return undefined;
    const joints = new Float64Array(skin.joints.length * AFFINE);
    skin.joints.forEach((joint, slot) => {
      const at = slot * AFFINE;
      if (skin.inverseBinds && joint >= 0) setMatrix(joints, at, skin.inverseBinds.subarray(slot * 16));
      else joints.set(IDENTITY, at);
      if (joint >= 0)
        multiply(joints, at, this.placeOf(this.inserted.get(joint)?.at(-1) ?? this.nodeRows[joint], placed), 0, joints, at);
      multiply(joints, at, toMesh, 0, joints, at);
    });
    return joints;
  }

  private deform(index: number, placed: Map<number, Float64Array>): void {
    const node = this.asset.nodes[index];
    const { weights } = this.moved.get(index) ?? node;
    const joints = this.jointsOf(index, node, placed);
    const [state, last] = [[...weights, ...(joints ?? [])], this.deformed.get(index)];
    if (last?.length === state.length && state.every((value, at) => value === last[at])) return;
    this.deformed.set(index, state);
    const contents = node.pieces.map(({ primitive, content }) => {
      const changes = (joints && primitive.influences?.length) || (primitive.targets?.length && weights.some(Boolean));
      const { indices } = content as Partial<Geometry>;
      if (!changes) return content;
      return Object.assign(contentOf({ ...primitive, indices, ...deform(primitive, weights, joints) }), { rest: content });
    });
    this.pieceRows[index].forEach((row, at) => this.store.setContent(row, contents[at % contents.length]));
  }

  /** Frees its rows. Inserted ones are left outside the tree. */
  destroy(): void {
    for (const row of [...this.pieceRows.flat(), ...this.nodeRows.toReversed()]) this.store.remove(row);
  }
}
