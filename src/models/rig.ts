// One showing of an asset: a row for each node, and under it a row for each piece. Other rows may be inserted between the two.
import { Geometry } from '../geometry/geometry.js';
import { AFFINE, IDENTITY, invert, multiply, scaleAndMove, setMatrix, setQuaternion } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import type { Vec3, Vec4 } from '../math/types.js';
import { TRANSFORM } from '../scene/changes.js';
import type { Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { BLACK, packColor, WHITE } from '../values/color.js';
import { sample } from './animate.js';
import { type Asset, type AssetNode } from './asset.js';
import { canDeform } from './deform.js';
import { bendsOnGpu, deformed, Posed } from './posed.js';
import type { Clip, Instances, Pose, Skin } from './types.js';

type LivePose = Record<keyof Pose, number[]>;

const UNTURNED: Vec4 = [0, 0, 0, 1];
const NOTHING: readonly number[] = [];

function writePose(out: Float64Array, at: number, { translation, rotation, scale }: Omit<Pose | LivePose, 'weights'>): void {
  setQuaternion(out, at, rotation[3] || rotation.some(Boolean) ? (rotation as Vec4) : UNTURNED);
  scaleAndMove(out, at, scale as Vec3, translation as Vec3);
}

function instancePose({ translations, rotations, scales }: Instances, index: number): Omit<LivePose, 'weights'> {
  const item = (values: Float32Array | undefined, fallback: readonly number[]): number[] =>
    fallback.map((otherwise, i) => values?.[index * fallback.length + i] ?? otherwise);
  return { translation: item(translations, [0, 0, 0]), rotation: item(rotations, UNTURNED), scale: item(scales, [1, 1, 1]) };
}

interface Playing {
  readonly clip: Clip;
  /** By node; and by channel, the list that it writes. */
  readonly moved: Map<number, LivePose>;
  readonly targets: number[][];
}

function start(clip: Clip, { nodes }: Asset): Playing {
  const moved = new Map<number, LivePose>();
  const copyOf = ({ translation, rotation, scale, weights }: Pose): LivePose => ({
    translation: [...translation],
    rotation: [...rotation],
    scale: [...scale],
    weights: [...weights],
  });
  return { clip, moved, targets: clip.channels.map(({ node, path }) => cached(moved, node, () => copyOf(nodes[node]))[path]) };
}

/** What a node was last posed by, and by piece, the `body` of its poses. */
interface Deformed {
  weights?: readonly number[];
  joints?: Float64Array;
  readonly bodies: Geometry[];
}

/** From the space of what each node holds to the root's, for the rig that is being posed. The root's own comes first. */
let places = new Float64Array(0);
const placeOf = (node: number): number => (node + 1) * AFFINE;
const scratch = new Float64Array(AFFINE);
const UNMOVED = Float64Array.from(IDENTITY);
const binds = new WeakMap<Skin, Float64Array>();

function bindsOf({ joints, inverseBinds }: Skin): Float64Array {
  const affines = new Float64Array(joints.length * AFFINE);
  joints.forEach((joint, slot) => {
    if (inverseBinds && joint >= 0) setMatrix(affines, slot * AFFINE, inverseBinds.subarray(slot * 16));
    else affines.set(IDENTITY, slot * AFFINE);
  });
  return affines;
}

function areEqual(a: Float64Array, b: Float64Array): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
}

export class Rig {
  readonly skinned: boolean;
  private readonly nodeRows: number[] = [];
  /** By node: for each instance, a row for each piece. */
  private readonly pieceRows: number[][] = [];
  private readonly nodeOfRow = new Map<number, number>();
  /** By node, from the outermost in. */
  private inserted?: Map<number, number[]> = undefined;
  /** By the root or an inserted row. */
  private readonly overrides = new Map<number, string>();
  /** By the nodes that have morph targets or a skin. */
  private deformed?: Map<number, Deformed> = undefined;
  private playing?: Playing = undefined;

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
      if (node.pieces.some(({ primitive }) => canDeform(primitive, !!node.skin)))
        (this.deformed ??= new Map()).set(index, { bodies: [] });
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
    for (const row of this.inserted?.get(node) ?? NOTHING) {
      this.store.move(row, above);
      above = row;
    }
    this.hang(node, above);
  }

  /** Puts a row between a node and all that it holds. */
  insert(row: number, node: number): void {
    cached((this.inserted ??= new Map()), node, () => []).push(row);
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
    this.inserted!.set(
      node,
      this.inserted!.get(node)!.filter((other) => other !== row),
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
    const { store } = this;
    if (clip !== this.playing?.clip) {
      this.playing?.moved.forEach((_, node) => this.rest(node));
      this.playing = clip && start(clip, this.asset);
    }
    if (this.playing) {
      const { moved, targets } = this.playing;
      for (let at = 0; at < targets.length; at++) sample(clip!.channels[at], time, targets[at]);
      moved.forEach((pose, node) => {
        writePose(store.local, this.nodeRows[node] * AFFINE, pose);
        // Most joints carry nothing that the store need place.
        if (this.inserted || this.asset.nodes[node].carries) store.touch(this.nodeRows[node], TRANSFORM);
      });
    }
    if (this.skinned) this.placeNodes();
    this.deformed?.forEach((last, node) => this.deform(node, last));
  }

  /** Fills `places`. */
  private placeNodes(): void {
    const { nodes } = this.asset;
    const { local } = this.store;
    if (places.length < (nodes.length + 1) * AFFINE) (places = new Float64Array((nodes.length + 1) * AFFINE)).set(IDENTITY);
    for (let node = 0; node < nodes.length; node++) {
      const at = placeOf(node);
      multiply(places, at, places, placeOf(nodes[node].parent), local, this.nodeRows[node] * AFFINE);
      if (!this.inserted) continue;
      for (const row of this.inserted.get(node) ?? NOTHING) {
        multiply(scratch, 0, places, at, local, row * AFFINE);
        places.set(scratch, at);
      }
    }
  }

  private jointsOf(index: number, { skin, parent }: AssetNode): Float64Array | undefined {
    if (!skin) return undefined;
    // glTF ignores a skinned node's own transform. A row inserted below the node still moves it.
    multiply(scratch, 0, places, placeOf(parent), this.store.local, this.nodeRows[index] * AFFINE);
    if (!invert(scratch, scratch)) return undefined;
    const moved = !areEqual(scratch, UNMOVED);
    const bound = cached(binds, skin, () => bindsOf(skin));
    const joints = new Float64Array(bound.length);
    for (let slot = 0, at = 0; at < joints.length; slot++, at += AFFINE) {
      multiply(joints, at, places, placeOf(skin.joints[slot]), bound, at);
      if (moved) multiply(joints, at, scratch, 0, joints, at);
    }
    return joints;
  }

  private deform(index: number, last: Deformed): void {
    const { store } = this;
    const node = this.asset.nodes[index];
    const { weights } = this.playing?.moved.get(index) ?? node;
    const joints = this.jointsOf(index, node);
    if (
      last.weights &&
      weights.every((weight, at) => weight === last.weights![at]) &&
      areEqual(joints ?? UNMOVED, last.joints ?? UNMOVED)
    )
      return;
    last.weights = weights.slice();
    last.joints = joints;
    const contents = node.pieces.map(({ primitive, content }, at) => {
      const rest = content as Geometry;
      if (primitive.targets?.length && weights.some(Boolean)) return deformed(primitive, rest, weights, joints);
      if (!joints || !primitive.influences?.length) return content;
      if (!bendsOnGpu(primitive)) return deformed(primitive, rest, weights, joints);
      store.used.add('skin');
      return new Posed(primitive, rest, (last.bodies[at] ??= Object.assign(Object.create(Geometry.prototype), rest)), joints);
    });
    this.pieceRows[index].forEach((row, at) => store.setContent(row, contents[at % contents.length]));
  }

  /** Frees its rows. Inserted ones are left outside the tree. */
  destroy(): void {
    for (const row of [...this.pieceRows.flat(), ...this.nodeRows.toReversed()]) this.store.remove(row);
  }
}
