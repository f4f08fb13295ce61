// One pipeline draws every translucent kind as quads, far to near. A draw ends only where the page or the textures change.
// Where that order may be wrong at some pixel, the fragments go into lists, which are sorted before they are blended.
import { type Changes, CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { alphaOf } from '../../src/values/color.js';
import { depthBinding, hasSurfaces, resolveSurfaceDepth } from '../depth.js';
import { BLEND_OVER, type Frame, ORDER } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import { DEPTH_FORMAT, type RenderState } from '../pipelines.js';
import { addEffect, type Bindings, type Program, program } from '../program.js';
import { appendRange, type QuadRange, Quads } from '../quads.js';
import { shadingWgsl } from '../surfaces/material.wgsl.js';
import { DATA_MAPS, HAS_MATERIAL } from '../surfaces/surface.wgsl.js';
import type { Viewport } from '../viewport.js';
import { Layers } from './layers.js';
import { DrawOrder } from './order.js';
import type { Blending, ShaderChunk, TranslucentItem } from './translucent.wgsl.js';
import { ROW_BITS, translucentWgsl } from './translucent.wgsl.js';

/** A canvas drops colour that exceeds its alpha, so light added over a clear background needs alpha of its own. */
const raiseAlphaWgsl = /* wgsl */ `
fn effect(pixel: vec2i) -> vec4f {
  let color = textureLoad(picture, pixel, 0);
  return vec4f(color.rgb, maxOf(color));
}`;

const DEPTH_STATES: Record<Blending, RenderState> = {
  // The bias is the other shaders' margin: without it, glass z-fights with the floor that it stands on.
  plain: { depthSlopeBias: 0.14 },
  ranked: { depthWrite: true, depthCompare: 'greater' },
  layered: { depthCompare: null },
};

export class TranslucentPass extends Subsystem implements Pass {
  readonly #order = new DrawOrder(this.scene.store);
  readonly #table = this.createBuffer('translucent items');
  readonly #uses = new Map<ShaderChunk, number>();
  #chunks: ShaderChunk[] = [];
  /** Of the viewports that have needed lists. */
  #layersOf?: WeakMap<Viewport, Layers>;

  /** Replaces the row's item; or with `over`, the second one that lies on that. */
  add(row: number, item: TranslucentItem | undefined, over = false): void {
    const old = this.#order.set(row * 2 + +over, item);
    if (old?.chunk === item?.chunk) return;
    this.#count(item, 1);
    this.#count(old, -1);
  }

  delete(row: number): void {
    this.add(row, undefined);
  }

  #count(item: TranslucentItem | undefined, change: number): void {
    if (!item) return;
    const before = this.#uses.get(item.chunk) ?? 0;
    if (before + change) this.#uses.set(item.chunk, before + change);
    else this.#uses.delete(item.chunk);
    if (!before || !(before + change)) this.#chunks = [...this.#uses.keys()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  sync({ rows, bits, count }: Changes): void {
    for (let index = 0; this.#order.count && index < count; index++) {
      const row = rows[index];
      if (!(bits[row] & (TRANSFORM | CONTENT))) continue;
      this.#order.place(row * 2);
      this.#order.place(row * 2 + 1);
    }
  }

  prepare(frame: Frame): void {
    const order = this.#order;
    if (!order.count) return this.#layersOf?.get(frame.viewport)?.destroy();
    const slots = order.sort(frame.view, frame.hiddenLabels);
    const layers = order.isExact(frame.view, slots) ? undefined : this.#layersFor(frame);
    if (!layers) this.#layersOf?.get(frame.viewport)?.skip();
    const inOrder = this.#chunks.some((chunk) => chunk.blendsOnce) ? 'ranked' : 'plain';
    // What is on top comes last, and is never in the lists.
    const direct = !layers || order.items[slots.at(-1)!]!.onTop ? this.#programs(frame, inOrder) : [];
    const layered = layers && this.#programs(frame, 'layered', layers.reserve(frame));
    const { among, onTop, additive, readsDepth } = this.#writeTable(frame, slots, layered ?? direct, direct);
    if (layers) this.#writeRanks(slots);
    const depth =
      direct.length && inOrder === 'ranked' ? frame.viewport.target('ranks', DEPTH_FORMAT, frame.samples, false) : frame.depth;
    const quads = this.scene.shared(Quads);
    if (readsDepth && hasSurfaces(frame)) resolveSurfaceDepth(frame);
    if (layers) layers.draw(frame, quads.plan(frame, among));
    else if (among.length) frame.draw(ORDER.translucent, quads.plan(frame, among), depth);
    if (onTop.length) frame.draw(ORDER.onTop, quads.plan(frame, onTop), depth);
    if (additive && alphaOf(frame.request.background ?? 0) < 1)
      addEffect(frame, { label: 'additive light', wgsl: raiseAlphaWgsl });
  }

  #layersFor({ viewport }: Frame): Layers {
    const layers = viewport.state(this, () => new Layers(this.scene.resources));
    (this.#layersOf ??= new WeakMap()).set(viewport, layers);
    return layers;
  }

  /** One for each chunk. Where the joint shader is refused, each kind gets its own, so that only the one at fault is lost. */
  #programs(frame: Frame, blending: Blending, lists?: Bindings): (Program | undefined)[] {
    const refusals = frame.refusals.length;
    const joint = this.#program(frame, this.#chunks, blending, lists);
    return this.#chunks.map((chunk) =>
      frame.refusals.length > refusals ? this.#program(frame, [chunk], blending, lists) : joint,
    );
  }

  #program(frame: Frame, chunks: ShaderChunk[], blending: Blending, lists?: Bindings): Program | undefined {
    const features = HAS_MATERIAL | (this.scene.materials.features & DATA_MAPS);
    const shading = chunks.some((chunk) => chunk.lit) ? shadingWgsl(features, !!frame.shadows, !!frame.environment) : '';
    return program(frame, {
      label: `translucent things (${chunks.map((chunk) => chunk.name).join(', ')})`,
      wgsl: translucentWgsl(shading, blending, frame.samples, ...chunks),
      bindings: Object.assign(
        { ...lists },
        blending !== 'plain' && depthBinding(frame),
        ...chunks.map((chunk) => chunk.bindings?.(frame)),
      ),
      vertexBindings: Object.assign(
        { 'var<storage> items: array<vec2u>': this.#table },
        ...chunks.map((chunk) => chunk.vertexBindings?.(frame)),
      ),
      blend: BLEND_OVER,
      ...DEPTH_STATES[blending],
    });
  }

  #writeRanks(slots: Uint32Array): void {
    const firsts = this.#order.firstRanks();
    const start = slots.length * 2 + 2;
    this.#table.reserve(start + slots.length + 1);
    const { u32 } = this.#table;
    for (let index = 0; index < slots.length; index++) u32[start + index] = firsts[slots[index]];
    this.#table.touch(start, slots.length);
  }

  /** Lists the items in view, far to near. Returns their quads among the rest of the scene and on top of it, and what those need. */
  #writeTable(frame: Frame, slots: Uint32Array, programs: (Program | undefined)[], topPrograms: typeof programs) {
    const { items } = this.#order;
    const found = { among: [] as QuadRange[], onTop: [] as QuadRange[], additive: false, readsDepth: false };
    let quads = 0;
    this.#table.reserve(slots.length * 2 + 2);
    const { u32 } = this.#table;
    // Neighbouring slots that share an item, as alike billboards do, are looked at once.
    for (let index = 0; index < slots.length;) {
      const item = items[slots[index]]!;
      const kind = this.#chunks.indexOf(item.chunk);
      const start = quads;
      do {
        u32[index * 2 + 2] = (slots[index] >> 1) | (kind << ROW_BITS);
        u32[index * 2 + 3] = quads;
        quads += item.quads;
      } while (++index < slots.length && items[slots[index]] === item);
      appendRange(item.onTop ? found.onTop : found.among, item, start, quads, (item.onTop ? topPrograms : programs)[kind]);
      if (item.additive) found.additive = true;
      if (item.readsDepth) found.readsDepth = true;
      if (item.animated) frame.animating = true;
    }
    u32[0] = slots.length;
    u32[1] = quads;
    this.#table.touch(0, slots.length * 2 + 2);
    return found;
  }
}
