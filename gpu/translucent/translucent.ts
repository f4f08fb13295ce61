// One pipeline draws every translucent kind as quads, far to near. A draw ends only where the page or the textures change.
import { type Changes, CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { alphaOf } from '../../src/values/color.js';
import { depthBinding, hasSurfaces, resolveSurfaceDepth } from '../depth.js';
import { BLEND_OVER, type Frame, ORDER } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import { DEPTH_FORMAT } from '../pipelines.js';
import { addEffect, type Program, program } from '../program.js';
import { appendRange, type QuadRange, Quads } from '../quads.js';
import { shadingWgsl } from '../surfaces/material.wgsl.js';
import { DATA_MAPS, HAS_MATERIAL } from '../surfaces/surface.wgsl.js';
import { DrawOrder } from './order.js';
import type { ShaderChunk, TranslucentItem } from './translucent.wgsl.js';
import { ROW_BITS, translucentWgsl } from './translucent.wgsl.js';

/** A canvas drops colour that exceeds its alpha, so light added over a clear background needs alpha of its own. */
const raiseAlphaWgsl = /* wgsl */ `
fn effect(pixel: vec2i) -> vec4f {
  let color = textureLoad(picture, pixel, 0);
  return vec4f(color.rgb, maxOf(color));
}`;

export class TranslucentPass extends Subsystem implements Pass {
  readonly #order = new DrawOrder(this.scene.store);
  readonly #table = this.createBuffer('translucent items');
  readonly #uses = new Map<ShaderChunk, number>();
  #chunks: ShaderChunk[] = [];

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
    if (!this.#order.count) return;
    const chunks = this.#chunks;
    const ranked = chunks.some((chunk) => chunk.blendsOnce);
    const refusals = frame.refusals.length;
    const joint = this.#program(frame, chunks, ranked);
    // Where the joint shader is refused, each kind gets its own, so that only the one at fault is lost.
    const programs = chunks.map((chunk) => (frame.refusals.length > refusals ? this.#program(frame, [chunk], ranked) : joint));
    const { among, onTop, additive, readsDepth } = this.#writeTable(frame, programs);
    const depth = ranked ? frame.viewport.target('ranks', DEPTH_FORMAT, frame.samples, false) : frame.depth;
    const quads = this.scene.shared(Quads);
    if (readsDepth && hasSurfaces(frame)) resolveSurfaceDepth(frame);
    if (among.length) frame.draw(ORDER.translucent, quads.plan(frame, among), depth);
    if (onTop.length) frame.draw(ORDER.onTop, quads.plan(frame, onTop), depth);
    if (additive && alphaOf(frame.request.background ?? 0) < 1)
      addEffect(frame, { label: 'additive light', wgsl: raiseAlphaWgsl });
  }

  #program(frame: Frame, chunks: ShaderChunk[], ranked: boolean): Program | undefined {
    const features = HAS_MATERIAL | (this.scene.materials.features & DATA_MAPS);
    const shading = chunks.some((chunk) => chunk.lit) ? shadingWgsl(features, !!frame.shadows, !!frame.environment) : '';
    return program(frame, {
      label: `translucent things (${chunks.map((chunk) => chunk.name).join(', ')})`,
      wgsl: translucentWgsl(shading, ranked, frame.samples, ...chunks),
      bindings: Object.assign(
        { 'var<storage> items: array<vec2u>': this.#table },
        ranked && depthBinding(frame),
        ...chunks.map((chunk) => chunk.bindings?.(frame)),
      ),
      blend: BLEND_OVER,
      // The bias is the ranked shader's margin: without it, glass z-fights with the floor that it stands on.
      ...(ranked ? { depthWrite: true, depthCompare: 'greater' } : { depthSlopeBias: 0.14 }),
    });
  }

  /** Lists the items in view, far to near. Returns their quads among the rest of the scene and on top of it, and what those need. */
  #writeTable(frame: Frame, programs: (Program | undefined)[]) {
    const { items } = this.#order;
    const slots = this.#order.sort(frame.view, frame.hiddenLabels);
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
      appendRange(item.onTop ? found.onTop : found.among, item, start, quads, programs[kind]);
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
