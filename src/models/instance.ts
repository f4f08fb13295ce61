// One instance of an asset in a store: a row for each node, and under it a row for each submesh. A <d3-part>'s row goes between the two.
import { AFFINE } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { TRANSFORM } from '../scene/changes.js';
import { HOLDS_MODEL, IN_MODEL } from '../scene/explosions.js';
import { HIDDEN, type Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { BLACK, packColor, WHITE } from '../values/color.js';
import { bindClip, type BoundClip, sample } from './animate.js';
import { Appearance } from './appearance.js';
import type { Asset, AssetNode, Submesh } from './asset.js';
import { canDeform } from './deform.js';
import { Deformer } from './deformer.js';
import { instancePose, writeNodeTransform, writePose } from './node.js';
import type { Clip } from './types.js';

const NOTHING: readonly number[] = [];

export class ModelInstance {
  skinned = false;
  readonly #nodeRows: number[];
  /** By node: for each instance, a row for each submesh. */
  readonly #submeshRows: number[][];
  /** The nodes before this one have rows. */
  #built = 0;
  #nodesByRow?: Map<number, number> = undefined;
  /** By node, from the outermost in. */
  #inserted?: Map<number, number[]> = undefined;
  /** The keys last given to `override`: the root's, and by inserted row. */
  #overridden?: string = undefined;
  #overrides?: Map<number, string> = undefined;
  /** By node. */
  #lightRows?: Map<number, number> = undefined;
  #deformer?: Deformer = undefined;
  /** Made once the instance looks different from the file. */
  #appearance?: Appearance = undefined;
  #playing?: BoundClip = undefined;

  /** With `inSteps` it starts with no rows, and is of no use but to `override` until `grow` has made them all. */
  constructor(
    readonly store: Store,
    readonly root: number,
    readonly asset: Asset,
    inSteps = false,
  ) {
    const { nodes } = asset;
    store.ownFlags[root] |= HOLDS_MODEL;
    // Sized up front, since `push` would reserve sixteen spare slots in each of thousands of instances.
    this.#nodeRows = new Array(nodes.length);
    this.#submeshRows = new Array(nodes.length);
    if (!inSteps) this.grow(Infinity);
  }

  /** Gives rows to so many more nodes. Returns whether any are left. */
  grow(count: number): boolean {
    const { store, root } = this;
    const { nodes } = this.asset;
    for (const end = Math.min(this.#built + count, nodes.length); this.#built < end;) {
      const index = this.#built++;
      const { parent, submeshes, instances, skin, light } = nodes[index];
      const row = (this.#nodeRows[index] = this.#addRow(parent < 0 ? root : this.#nodeRows[parent]));
      const rows = (this.#submeshRows[index] = new Array(submeshes.length * (instances?.count ?? 1)));
      this.#resetPose(index);
      for (let at = 0; at < rows.length; at++) {
        const { content, primitive } = submeshes[at % submeshes.length];
        store.setContent((rows[at] = this.#addRow(row)), content);
        if (instances) writePose(store.local, rows[at] * AFFINE, instancePose(instances, Math.floor(at / submeshes.length)));
        if (at < submeshes.length && canDeform(primitive, !!skin))
          (this.#deformer ??= new Deformer(store, nodes, this.#nodeRows)).deformed.set(index, { bodies: [] });
      }
      if (skin) this.skinned = true;
      if (light) (this.#lightRows ??= new Map()).set(index, store.add(row));
      if (this.#overridden !== undefined) this.#restyle(index);
    }
    return this.#built < nodes.length;
  }

  #addRow(parent: number): number {
    const row = this.store.add(parent);
    this.store.ownFlags[row] = IN_MODEL;
    return row;
  }

  /** From a node's row, or a row inserted at it, to the node. */
  get #nodeOfRow(): Map<number, number> {
    return (this.#nodesByRow ??= new Map(this.#nodeRows.map((row, node) => [row, node])));
  }

  #resetPose(index: number): void {
    writeNodeTransform(this.store.local, this.#nodeRows[index] * AFFINE, this.asset.nodes[index]);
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

  /** What a row shows, if it is one of its submeshes and no part has been inserted above it. */
  submeshAt(row: number): { node: AssetNode; submesh: Submesh } | undefined {
    const index = this.#nodeOfRow.get(this.store.parent[row]);
    if (index === undefined) return undefined;
    const node = this.asset.nodes[index];
    return { node, submesh: node.submeshes[this.#submeshRows[index].indexOf(row) % node.submeshes.length] };
  }

  /** Makes `row` the parent of a node's submeshes, light and child nodes. */
  #reparent(node: number, row: number): void {
    const { nodes } = this.asset;
    for (const submeshRow of this.#submeshRows[node]) this.store.move(submeshRow, row);
    if (nodes[node].light) this.store.move(this.#lightRows!.get(node)!, row);
    for (let child = node + 1; child < nodes[node].end; child = nodes[child].end) this.store.move(this.#nodeRows[child], row);
  }

  #link(node: number): void {
    let above = this.#nodeRows[node];
    for (const row of this.#inserted?.get(node) ?? NOTHING) {
      this.store.move(row, above);
      above = row;
    }
    this.#reparent(node, above);
    const { nodes } = this.asset;
    for (let piece = node; piece < nodes[node].end; piece = piece > node && nodes[piece].name ? nodes[piece].end : piece + 1)
      if (nodes[piece].onRequest) this.#restyle(piece);
  }

  /** Whether a part stands for the node, or for the one that it is a piece of. */
  #isRequested(node: number): boolean {
    const { name, parent } = this.asset.nodes[node];
    return name || parent < 0 ? !!this.#inserted?.get(node)?.length : this.#isRequested(parent);
  }

  /** Puts a row between a node and all that it holds: inside the rows that are there, or outside them. */
  insert(row: number, node: number, outermost = false): void {
    cached((this.#inserted ??= new Map<number, number[]>()), node, () => [])[outermost ? 'unshift' : 'push'](row);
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
    const { nodes } = this.asset;
    const first = row === this.root ? -1 : this.#nodeOfRow.get(row);
    if (first === undefined || key === (row === this.root ? this.#overridden : (this.#overrides?.get(row) ?? ''))) return;
    if (row === this.root) this.#overridden = key;
    else (this.#overrides ??= new Map()).set(row, key);
    const known = this.#overridesSoFar();
    for (let node = Math.max(first, 0); node < (first < 0 ? this.#built : nodes[first].end); node++) this.#restyle(node, known);
  }

  /** The start of a memo for `#overriddenAt`, unless only the root overrides anything. */
  #overridesSoFar(): Map<number, string> | undefined {
    return this.#overrides && new Map([[this.root, this.#overridden ?? '']]);
  }

  /** Gives a node's rows their materials, its light and its visibility. */
  #restyle(index: number, known = this.#overridesSoFar()): void {
    const { store } = this;
    const appearance = this.#appearance;
    const node = this.asset.nodes[index];
    const { submeshes, visibility, light, onRequest } = node;
    if (visibility)
      store.setLook(this.#nodeRows[index], null, 1, (appearance?.current(visibility) ?? visibility).visible ? 0 : HIDDEN);
    if (light)
      store.setContent(
        this.#lightRows!.get(index)!,
        !appearance ? light : appearance.lights ? appearance.current(light) : undefined,
      );
    const flags = onRequest && !this.#isRequested(index) ? HIDDEN : 0;
    this.#submeshRows[index].forEach((row, at) => {
      const { primitive } = submeshes[at % submeshes.length];
      const material = node.material ?? appearance?.materialOf(primitive) ?? primitive.material;
      if (!material && !onRequest && !primitive.variants) return;
      const overridden = known ? this.#overriddenAt(store.parent[row], known) : (this.#overridden ?? '');
      store.setStyle(row, material && this.asset.styleOf(material, overridden));
      // On a surface the material's colour multiplies the row's, which would otherwise be that of a group above.
      const color = material?.color && !overridden.includes('color') ? packColor(...material.color) | BLACK : null;
      store.setLook(row, color && (primitive.topology === 'triangles' ? WHITE : color >>> 0), 1, flags);
    });
  }

  /** Chooses one of the asset's variants, or -1 for none, and whether its lights shine. */
  choose(variant: number, lights: boolean): void {
    if (variant === (this.#appearance?.variant ?? -1) && lights === (this.#appearance?.lights ?? true)) return;
    Object.assign((this.#appearance ??= new Appearance(this.asset.nodes)), { variant, lights });
    const known = this.#overridesSoFar();
    for (const node of this.asset.nodes.keys()) this.#restyle(node, known);
  }

  #overriddenAt(row: number, known: Map<number, string>): string {
    return cached(known, row, () => {
      const [above, own] = [this.#overriddenAt(this.store.parent[row], known), this.#overrides!.get(row)];
      return own ? [...new Set(`${above} ${own}`.split(' '))].sort().join(' ') : above;
    });
  }

  /** Goes to a moment of a clip, or to rest: the nodes' poses, the properties that it changes, and skins and morphs. */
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
        if (this.#inserted || this.asset.nodes[node].hasContent) this.store.touch(this.#nodeRows[node], TRANSFORM);
      });
    }
    if (clip?.properties.length) this.#appearance ??= new Appearance(this.asset.nodes);
    this.#appearance?.seek(clip, time).forEach((node) => this.#restyle(node));
    if (this.#deformer) this.#deform(this.#deformer);
  }

  #deform(deformer: Deformer): void {
    if (this.skinned) deformer.placeJoints(this.#inserted);
    deformer.deformed.forEach((last, node) => {
      const contents = deformer.contentsOf(node, last, (this.#playing?.moved.get(node) ?? this.asset.nodes[node]).weights);
      if (contents) this.#submeshRows[node].forEach((row, at) => this.store.setContent(row, contents[at % contents.length]));
    });
  }

  /** Frees the rows of so many nodes, from the last. Returns whether any are left. Inserted rows are left outside the tree. */
  destroy(count = Infinity): boolean {
    for (const end = Math.max(this.#built - count, 0); this.#built > end;) {
      const node = --this.#built;
      if (this.asset.nodes[node].light) this.store.remove(this.#lightRows!.get(node)!);
      for (const row of this.#submeshRows[node]) this.store.remove(row);
      this.store.remove(this.#nodeRows[node]);
    }
    return this.#built > 0;
  }
}
