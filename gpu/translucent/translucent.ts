// One pipeline draws every translucent kind as quads, far to near. A draw ends only where the page or the textures change.
// Where that order may be wrong at some pixel, the fragments go into lists, which are sorted before they are blended.
import { isMirrored } from '../../src/camera/view.js';
import { type Changes, CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { alphaOf } from '../../src/values/color.js';
import { depthBinding, hasSurfaces, resolveSurfaceDepth } from '../depth.js';
import { BLEND_OVER, type Frame, ORDER, SLOPE_MARGIN } from '../frame.js';
import { memoize } from '../memoize.js';
import { type Pass, Subsystem } from '../painter.js';
import { DEPTH_FORMAT, type RenderState } from '../pipelines.js';
import { addEffect, type Program, program, type ProgramSpec } from '../program.js';
import { Quads } from '../quads.js';
import { shadingWgsl } from '../surfaces/material.wgsl.js';
import { CLIPPED, CUSTOM, DATA_MAPS, FLOWS, HAS_MATERIAL, INSIDE_OUT, LAYERS, MASKED } from '../surfaces/surface.wgsl.js';
import { TWICE } from '../surfaces/translucent.wgsl.js';
import type { Viewport } from '../viewport.js';
import { Kinds } from './kinds.js';
import type { Layers } from './layers.js';
import { DrawOrder } from './order.js';
import { ItemTable } from './table.js';
import type { Blending, BlendingWgsl, ShaderChunk, TranslucentItem } from './translucent.wgsl.js';
import { PLAIN, RANKED, translucentWgsl } from './translucent.wgsl.js';

/** A canvas drops colour that exceeds its alpha, so light added over a clear background needs alpha of its own. */
const raiseAlphaWgsl = /* wgsl */ `
fn effect(pixel: vec2i) -> vec4f {
  let color = textureLoad(picture, pixel, 0);
  return vec4f(color.rgb, maxOf(color));
}`;

const DEPTH_STATES: Record<Blending, RenderState> = {
  // The biases are the other shaders' margins: without them, glass z-fights with the floor that it lies on, aslant or square on.
  plain: { depthSlopeBias: SLOPE_MARGIN, depthBias: 16 },
  ranked: { depthWrite: true, depthCompare: 'greater' },
  layered: { depthCompare: null },
};

export class TranslucentPass extends Subsystem implements Pass {
  readonly #order = new DrawOrder(this.scene.store);
  readonly #table = new ItemTable(this.scene);
  readonly #kinds = new Kinds();
  readonly #kindsOnTop = new Kinds();
  /** Of the viewports that have needed lists. */
  #layersOf?: WeakMap<Viewport, Layers>;

  /** Replaces the row's item; or with `over`, the second one that lies on that. */
  add(row: number, item: TranslucentItem | undefined, over = false): void {
    const old = this.#order.set(row * 2 + +over, item);
    if (old?.chunk === item?.chunk && old?.onTop === item?.onTop) return;
    this.#count(item, 1);
    this.#count(old, -1);
  }

  delete(row: number): void {
    this.add(row, undefined);
  }

  #count(item: TranslucentItem | undefined, change: number): void {
    if (!item) return;
    this.#kinds.count(item.chunk, change);
    if (item.onTop) this.#kindsOnTop.count(item.chunk, change);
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
    const slots = order.sort(frame.view, frame.hiddenLabels, frame.sight);
    // Until the lists' code has loaded, items are blended in their sorted order.
    const code = order.isExact(frame.view, slots) ? undefined : frame.heavyDuty();
    const layers = code && frame.viewport.state(this, () => new code.Layers(this.scene.resources));
    if (layers) (this.#layersOf ??= new WeakMap()).set(frame.viewport, layers);
    else this.#layersOf?.get(frame.viewport)?.skip();
    layers?.reserve(frame);
    // What is on top comes last, and is never in the lists.
    const drawsInOrder = !layers || order.items[slots.at(-1)!]!.onTop;
    const joined = drawsInOrder ? (layers ? this.#kindsOnTop : this.#kinds).chunks : [];
    const inOrder = joined.some((chunk) => chunk.blendsOnce) ? RANKED : PLAIN;
    const direct = drawsInOrder ? this.#programs(frame, joined, inOrder) : [];
    // The lists take fragments in any order, so each kind has its own shader, which compiles far sooner than a joint one.
    const listed = memoize((chunk: ShaderChunk) => ({ program: this.#program(frame, [chunk], code!.LAYERED, layers) }));
    const programOf = ({ chunk, onTop }: TranslucentItem) =>
      layers && !onTop ? listed(chunk).program : direct[joined.indexOf(chunk)];
    const others = layers ? this.#kinds.group(order, slots) : slots;
    const { among, onTop, additive, readsDepth } = this.#table.write(frame, order, others, joined, programOf);
    if (this.#kinds.chunks.some((chunk) => chunk.lit)) frame.weigh(among.at(-1)?.end ?? 0);
    const ranked = drawsInOrder && inOrder === RANKED;
    const depth = ranked ? frame.viewport.target('ranks', DEPTH_FORMAT, frame.samples, false) : frame.depth;
    const quads = this.scene.shared(Quads);
    if (readsDepth && hasSurfaces(frame)) resolveSurfaceDepth(frame);
    if (layers) {
      const isMesh = (slot: number): boolean => !!order.items[slot]!.indexed;
      const meshProgram = (chunk: ShaderChunk) => this.#program(frame, [chunk], code.LAYERED_MESHES, layers);
      const meshes = code.writeForLists(frame, this.#table, order, others, slots.filter(isMesh), meshProgram);
      layers.draw(frame, among.length ? [meshes, quads.plan(frame, among)] : [meshes]);
    } else if (among.length) frame.draw(ORDER.translucent, quads.plan(frame, among), depth);
    if (onTop.length) frame.draw(ORDER.onTop, quads.plan(frame, onTop), depth);
    if (additive && alphaOf(frame.request.background ?? 0) < 1)
      addEffect(frame, { label: 'additive light', wgsl: raiseAlphaWgsl });
  }

  /** One for each chunk. Where the joint shader is refused, each kind gets its own, so that only the one at fault is lost. */
  #programs(frame: Frame, chunks: ShaderChunk[], blending: BlendingWgsl): (Program | undefined)[] {
    const refusals = frame.refusals.length;
    const joint = this.#program(frame, chunks, blending);
    return chunks.map((chunk) => (frame.refusals.length > refusals ? this.#program(frame, [chunk], blending) : joint));
  }

  #program(frame: Frame, chunks: ShaderChunk[], blending: BlendingWgsl, layers?: Layers): Program | undefined {
    const [{ features: only }] = chunks;
    const features = only ?? HAS_MATERIAL | (this.scene.materials.features & (CUSTOM | DATA_MAPS | FLOWS | LAYERS | MASKED));
    const lit = chunks.some((chunk) => chunk.lit);
    const cut = lit && !!((only ?? this.scene.materials.features) & CLIPPED);
    const shading = lit
      ? shadingWgsl(features, frame.shadows?.wgsl ?? '', frame.environment?.wgsl ?? '', this.scene.materials.partsWgsl(features))
      : '';
    const spec: ProgramSpec = {
      label: `translucent things (${chunks.map((chunk) => chunk.name).join(', ')})`,
      wgsl: translucentWgsl(shading, blending, frame.samples, cut, ...chunks),
      bindings: Object.assign({}, blending !== PLAIN && depthBinding(frame), ...chunks.map((chunk) => chunk.bindings?.(frame))),
      vertexBindings: Object.assign(
        { 'var<storage> items: array<vec2u>': this.#table.buffer },
        ...chunks.map((chunk) => chunk.vertexBindings?.(frame)),
      ),
      blend: BLEND_OVER,
      fogged: true,
      cullMode: only === undefined || only & TWICE ? 'none' : !(only & INSIDE_OUT) === isMirrored(frame.view) ? 'front' : 'back',
      ...DEPTH_STATES[blending.name],
    };
    return layers ? layers.program(frame, spec) : program(frame, spec);
  }
}
