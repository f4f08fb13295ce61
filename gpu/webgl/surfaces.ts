// Paints meshes and their copies. Opaque rows that look alike share a batch; any other has its own, by which it is sorted.
import { offsetOf } from '../../src/data/values.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { meshOf, type Repeated, type Shape } from '../../src/instances/repeated.js';
import { AFFINE, determinant } from '../../src/math/affine.js';
import { cached, put } from '../../src/math/arrays.js';
import { centreOf } from '../../src/math/boxes.js';
import { distance, subtract } from '../../src/math/vectors.js';
import { THINNEST } from '../../src/picking/triangles.js';
import { CONTENT, EVERYTHING, LOOK, STYLE, TRANSFORM } from '../../src/scene/changes.js';
import type { Content } from '../../src/scene/content.js';
import { isSeeThrough } from '../../src/scene/material.js';
import { GHOST, MIRRORED } from '../../src/scene/store.js';
import { alphaOf, premultiplied } from '../../src/values/color.js';
import { ORDER } from '../frame.js';
import { Pool } from '../memory/pool.js';
import { idOf } from '../surfaces/materials.js';
import { Batch } from './batch.js';
import { copyColors } from './colors.js';
import { Edges } from './edges.js';
import { keyOf, type Look, type Materials } from './materials.js';
import { type GlFrame, type GlPainter, MASK, type Stage, UNMOVED } from './stage.js';
import * as three from './three.js';

/** Terrains come before the maps that are draped on them. */
export const TERRAIN_ORDER = ORDER.opaque - 3;

interface Member {
  readonly batch: Batch;
  readonly key: string;
  readonly mode: Look['mode'];
  readonly hand: number;
  readonly isAlone: boolean;
  slot: number;
}

const matrix = new Float64Array(AFFINE);
const NOTHING = new Float64Array(AFFINE);

function hasTranslucentCopies({ copies: { colors, values, positions } }: Repeated): boolean {
  return !values && !!colors?.some((color, at) => alphaOf(color) < 1 && !Number.isNaN(positions[at * 3]));
}

/** Those show their backs, whose normals the shader then turns outward. */
const hasMirroredCopies = ({ inner, copies }: Repeated): boolean =>
  determinant(inner) < 0 || !!copies.scaleRange?.min.some((scale) => scale < 0);

export class Surfaces implements GlPainter<Shape> {
  readonly #members: (Member | undefined)[] = [];
  readonly #batches = new Map<string, { batch: Batch; release(): void }>();
  readonly #changed = new Set<Batch>();
  readonly #edges: Edges;
  readonly #geometries = new Pool<Geometry, three.BufferGeometry>(
    (mesh) => this.#upload(mesh),
    (geometry) => this.stage.free(geometry),
  );

  constructor(
    readonly stage: Stage,
    readonly materials: Materials,
  ) {
    this.#edges = new Edges(stage);
  }

  #upload({ positions, indices, normals, uvs, uvs2, colors, values, contours, bounds, centre }: Geometry): three.BufferGeometry {
    const geometry = new three.BufferGeometry().setIndex(new three.BufferAttribute(indices, 1));
    const data = values ?? contours?.values;
    const lists = {
      position: positions,
      normal: normals,
      uv: uvs,
      uv1: uvs2 ?? uvs,
      color: colors && new Uint8Array(colors.buffer, colors.byteOffset, colors.byteLength),
      value: data && Float32Array.from(data.list, (value) => offsetOf(value, data.origin)),
    };
    let bytes = indices.byteLength;
    for (const [name, list] of Object.entries(lists)) {
      if (list)
        geometry.setAttribute(name, new three.BufferAttribute(list, (list.length * 3) / positions.length, name === 'color'));
      bytes += list?.byteLength ?? 0;
    }
    const { min, max } = bounds!;
    geometry.boundingSphere = new three.Sphere(new three.Vector3(...subtract(centreOf(bounds!), centre)), distance(min, max) / 2);
    return this.stage.hold(geometry, bytes);
  }

  /** Adds a mesh to a batch. The result gives back what that took. */
  dress(batch: Batch, look: Look, order: number, materialKey = keyOf(look)): () => void {
    const { mesh, style, mode, outline } = look;
    const surface = batch.add(this.#geometries.acquire(mesh), this.materials.acquire(materialKey, look), order);
    surface.receiveShadow = !style.noShadow;
    surface.castShadow = mode === 'solid' && !style.noShadow && !(mesh as Content).backdrop;
    surface.customDepthMaterial = surface.material.userData.caster;
    if (outline) surface.layers.enable(MASK);
    return () => {
      batch.destroy();
      this.#geometries.release(mesh);
      this.materials.release(materialKey);
    };
  }

  #modeOf(row: number, shape: Shape): Look['mode'] {
    const { store } = this.stage;
    const style = store.style[row];
    if (store.flags[row] & GHOST) return 'ghost';
    const mesh = meshOf(shape);
    const isClear = isSeeThrough(style, mesh.translucent) || style.material?.layers?.transmission || mesh.overlay;
    if (isClear || store.opacity[row] * alphaOf(store.colorOf(row)) < 1) return 'blended';
    return 'one' in shape && hasTranslucentCopies(shape) ? 'mixed' : 'solid';
  }

  #join(row: number, shape: Shape, mode: Look['mode'], hand: number): Member {
    const { stage } = this;
    const { store } = stage;
    const [mesh, style, old] = [meshOf(shape), store.style[row], this.#members[row]];
    const colormap = mesh.values && store.mapping.colormapOf(row);
    const look: Look =
      'one' in shape
        ? {
            style: hasMirroredCopies(shape) ? { ...style, doubleSided: true } : style,
            mesh,
            mode,
            colormap,
            outline: 0,
            owner: row,
          }
        : { style, mesh, mode, colormap, outline: stage.outlineOf(row) };
    const isAlone = 'one' in shape || mode === 'blended';
    const solidOrder = style.noDecals ? ORDER.noDecals : store.clamping.terrains.has(row) ? TERRAIN_ORDER : ORDER.opaque;
    const order = mode === 'solid' ? solidOrder : mode === 'ghost' ? ORDER.ghosts : stage.orderOf(row);
    const materialKey = keyOf(look);
    const { edges, edgeWidth, edgeAngle, noShadow } = style;
    const key = `${materialKey} ${idOf(mesh)} ${isAlone ? row : hand} ${isAlone} ${order} ${edges} ${edgeWidth} ${edgeAngle} ${noShadow}`;
    if (old?.key === key) return (this.#members[row] = { ...old, hand });
    const { batch } = cached(this.#batches, key, () => {
      const batch = new Batch(stage, this.#changed);
      const releases = [this.dress(batch, look, order, materialKey), this.#edges.add(batch, look)];
      batch.meshes[0].userData.row = row;
      batch.meshes[0].matrixWorld.makeScale(hand, 1, 1);
      return { batch, release: () => releases.forEach((release) => release?.()) };
    });
    // What the old batch holds may be what the new one has just taken.
    this.remove(row);
    batch.resize(batch.rows.push(row));
    const member = { batch, key, mode, hand, isAlone, slot: batch.count - 1 };
    put(this.#members, row, member);
    return member;
  }

  set(row: number, shape: Shape, bits: number): void {
    const { store, origin } = this.stage;
    if (!shape.bounds || !store.opacity[row]) return this.remove(row);
    let member = this.#members[row];
    const hand = store.flags[row] & MIRRORED ? -1 : 1;
    const mode = member && bits === TRANSFORM ? member.mode : this.#modeOf(row, shape);
    if (!member || bits & (STYLE | CONTENT) || member.mode !== mode || member.hand !== hand) {
      const old = member;
      member = this.#join(row, shape, mode, hand);
      if (member.batch !== old?.batch) bits = EVERYTHING;
    }
    const { batch, slot, isAlone } = member;
    store.contentMatrix(row, matrix, THINNEST);
    if (isAlone) this.stage.place(batch.meshes[0], matrix, shape.pivot);
    if ('one' in shape) return this.#setCopies(row, shape, batch, bits);
    if (isAlone) batch.place(slot, UNMOVED, shape.centre, shape.pivot!);
    else batch.place(slot, matrix, shape.centre, origin, hand);
    if (bits !== TRANSFORM) batch.paint(slot, store.colorOf(row), store.opacity[row]);
  }

  #setCopies(row: number, shape: Repeated<Geometry>, batch: Batch, bits: number): void {
    const { store } = this.stage;
    const { count, positions } = shape.copies;
    const [[surface], outline] = [batch.meshes, this.stage.outlineOf(row)];
    const { uniforms } = surface.material.userData;
    surface.layers[outline ? 'enable' : 'disable'](MASK);
    uniforms.outline.value = premultiplied(outline);
    uniforms.outlinedCopy.value = store.style[row].outline ? -1 : (this.stage.highlightedCopy ?? -1);
    const colorAt = copyColors(store, row, shape.copies);
    if (bits & CONTENT) batch.resize(count);
    for (let copy = 0; bits & CONTENT && copy < count; copy++)
      batch.place(copy, Number.isNaN(positions[copy * 3]) ? NOTHING : shape.place(copy), shape.one.centre, shape.pivot);
    for (let copy = 0; bits & (LOOK | CONTENT) && copy < count; copy++) batch.paint(copy, colorAt(copy), store.opacity[row]);
  }

  remove(row: number): void {
    const member = this.#members[row];
    if (!member) return;
    const { batch, key, slot } = member;
    this.#members[row] = undefined;
    if (batch.rows.length > 1) {
      batch.drop(slot);
      if (slot < batch.count) this.#members[batch.rows[slot]]!.slot = slot;
    } else {
      this.#batches.get(key)!.release();
      this.#batches.delete(key);
    }
  }

  prepare(frame: GlFrame): void {
    this.#edges.prepare(frame);
    for (const batch of this.#changed) batch.send();
    this.#changed.clear();
  }
}
