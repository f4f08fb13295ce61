// Paints decals onto the opaque picture, lowest first.
import type { Decal } from '../../src/decals/decal.js';
import { floatBits } from '../../src/math/arrays.js';
import { centreOf } from '../../src/math/boxes.js';
import { type Changes, CONTENT } from '../../src/scene/changes.js';
import { depthBinding } from '../depth.js';
import { BLEND_MULTIPLY, BLEND_OVER, type Frame, ORDER } from '../frame.js';
import { memoize } from '../memoize.js';
import type { Silhouette, SilhouetteShader } from '../outlines/silhouette.js';
import { type Feature, type Painter, Subsystem } from '../painter.js';
import { type Bindings, program } from '../program.js';
import { Quads } from '../quads.js';
import { batchesInOrder, type DecalBatch, type UploadedDecal } from './batches.js';
import { countCells, writeCells } from './cells.js';
import { decalSilhouetteWgsl, decalWgsl, SCENE_WORDS } from './decal.wgsl.js';
import type { DepthRanges } from './depth-ranges.js';
import { bitOf, COMPILED, FAR, HEADER, headerWords, writeHeader } from './header.js';

/** With more decals than this, the code that saves them work is worth loading. They look the same without it. */
const FEW_DECALS = 4;
/** With more draws than this, finding fewer for each view is worth a walk over the decals. */
const MAX_FIXED_BATCHES = 8;

const listBinding = ({ scene }: Frame): Bindings => ({ 'var<storage> list: List': scene.shared(Decals).list });

const shapedWgslOf = (frame: Frame, features: number): string =>
  (features & bitOf('shaped') && frame.heavyDuty()?.shapedStrokeWgsl) || '';

const silhouetteShader = memoize((features: number, samples: number, shapedWgsl: string): SilhouetteShader => ({
  wgsl: decalSilhouetteWgsl(features, samples, shapedWgsl),
  draped: true,
  bindings: listBinding,
}));

export class Decals extends Subsystem implements Painter<Decal> {
  readonly #decals = new Map<number, UploadedDecal>();
  readonly #flowing = new Set<number>();
  readonly list = this.createBuffer('decals');
  #depthRanges?: DepthRanges;
  /** The store's `order.version` when the batches were made, or -1 if a decal has changed its place in them since. */
  #orderVersion = -1;
  #rows: number[] = [];
  #batches: DecalBatch[] = [];

  set(row: number, decal: Decal, bits: number): void {
    const old = this.#decals.get(row);
    if (!(bits & CONTENT) || old?.decal === decal) return;
    const { heap } = this.scene;
    const { drawing, paint } = decal;
    const fields = paint.field && this.scene.colormaps!.fields;
    const words = headerWords(decal, fields?.wordsOf(paint) ?? 0);
    const kept = old?.decal.drawing === drawing && old.words === words;
    const block = kept ? old.block : heap.allocate(words + countCells(drawing) * 4, true);
    if (!kept) writeCells(block.page.f32.subarray(block.address + words), drawing, decal.pivot);
    const layer = paint.picture && this.scene.images!.acquire(paint.picture);
    const features = writeHeader(block, decal, layer?.index ?? 0, words) & COMPILED;
    fields?.write(block.page, block.address + HEADER.words, decal);
    if (old) this.#release(old, !kept);
    this.#decals.set(row, { row, decal, block, words, textures: layer?.textures, features });
    this.setDepthRange(row, -FAR, FAR);
    if (paint.stroke && paint.flow) this.#flowing.add(row);
    const { order, blend } = old?.decal.paint ?? {};
    const sameBatch = old?.block.page === block.page && old.textures === layer?.textures && old.features === features;
    if (!sameBatch || order !== paint.order || blend !== paint.blend) this.#orderVersion = -1;
  }

  /** A decal's row holds its header's cell, and the least and greatest y that it may paint. */
  setDepthRange(row: number, low: number, high: number): void {
    this.scene.rows.setPainterData(row, this.#decals.get(row)!.block.address / 4, floatBits(low), floatBits(high));
  }

  #release({ row, block, decal: { paint } }: UploadedDecal, withBlock: boolean): void {
    if (withBlock) this.scene.heap.free(block);
    if (paint.picture) this.scene.images!.release(paint.picture);
    this.#flowing.delete(row);
  }

  remove(row: number): void {
    const old = this.#decals.get(row);
    if (!old) return;
    this.#release(old, true);
    this.#decals.delete(row);
    this.#depthRanges?.delete(row);
    this.#orderVersion = -1;
    this.#batches = [];
  }

  silhouette(frame: Frame, row: number): Silhouette | undefined {
    const uploaded = this.#decals.get(row);
    if (!uploaded || !this.scene.store.looseBounds) return;
    return {
      shader: silhouetteShader(uploaded.features, frame.samples, shapedWgslOf(frame, uploaded.features)),
      page: uploaded.block.page,
      textures: uploaded.textures,
      vertices: 6,
    };
  }

  sync(changes: Changes): void {
    this.scene.hasDecals = this.#decals.size > 0;
    this.#depthRanges?.sync(changes);
  }

  #writeList(batches: DecalBatch[]): void {
    const rows = batches.flatMap((batch) => batch.rows);
    this.list.reserve(SCENE_WORDS + rows.length + 4);
    this.list.updateAll(SCENE_WORDS, rows);
  }

  prepare(frame: Frame): void {
    const { store } = this.scene;
    const bounds = this.#decals.size && store.looseBounds;
    if (!bounds) return;
    const code = this.#decals.size > FEW_DECALS ? frame.heavyDuty() : frame.request.heavyDuty;
    if (code) (this.#depthRanges ??= new code.DepthRanges(this, this.#decals)).prepare();
    const ordered = (): UploadedDecal[] => this.#rows.map((row) => this.#decals.get(row)!);
    if (this.#orderVersion !== store.order.version) {
      this.#orderVersion = store.order.version;
      const place = this.#decals.size > 1 ? store.order.byRow() : [];
      this.#rows = [...this.#decals.values()]
        .sort((a, b) => a.decal.paint.order - b.decal.paint.order || place[a.row] - place[b.row])
        .map(({ row }) => row);
      this.#writeList((this.#batches = batchesInOrder(ordered())));
    }
    let batches = this.#batches;
    if (code && batches.length > MAX_FIXED_BATCHES) this.#writeList((batches = code.batchesInView(ordered(), store, frame.view)));
    centreOf(bounds).forEach((centre, axis) => {
      this.list.f32[axis] = centre - frame.view.eye[axis];
      this.list.f32[axis + 4] = bounds.max[axis] - centre;
    });
    this.list.touch(0, SCENE_WORDS);
    frame.animating ||= this.#flowing.size > 0;
    let end = 0;
    const ranges = batches.map(({ page, textures, multiply, features, rows }) => ({
      page,
      textures,
      start: end,
      end: (end += rows.length),
      program: program(frame, {
        label: 'decals',
        wgsl: decalWgsl(
          features,
          frame.samples,
          shapedWgslOf(frame, features),
          features & bitOf('field') ? this.scene.colormaps!.shaders.field : '',
        ),
        bindings: { ...listBinding(frame), ...depthBinding(frame) },
        blend: multiply ? BLEND_MULTIPLY : BLEND_OVER,
        depthCompare: null,
      }),
    }));
    frame.draw(ORDER.decals, this.scene.shared(Quads).plan(frame, ranges), null);
  }
}

export const decalFeature: Feature = { painters: { decal: Decals } };
