// Draws a store and a view into a texture. All that it holds can be rebuilt from the store.
import { cached, put } from '../src/math/arrays.js';
import { type Changes, CONTENT, EVERYTHING, STYLE } from '../src/scene/changes.js';
import type { Store } from '../src/scene/store.js';
import { alphaOf } from '../src/values/color.js';
import { Clips } from './clips/clips.js';
import { FRAME, ROW } from './common.wgsl.js';
import type { Gpu } from './device.js';
import { DEPTH_FORMAT, encodeSteps, type Frame, type FrameRequest } from './frame.js';
import { Lighting, LIGHTING_ENTRIES } from './lighting/lighting.js';
import {
  Bindings,
  type Bound,
  COMPUTE,
  FRAGMENT,
  readEntry,
  SAMPLER_ENTRY,
  SHEET_ENTRY,
  uniformEntry,
  VERTEX,
} from './memory/bindings.js';
import { Heap, type Page } from './memory/heap.js';
import { Mirror } from './memory/mirror.js';
import { Attachment, Resources } from './memory/resources.js';
import type { Feature, Painter, PainterClass } from './painter.js';
import { Rows, writeView } from './rows.js';
import { surfaceFeature } from './surfaces/feature.js';
import { Materials } from './surfaces/materials.js';
import { MAP_FEATURES } from './surfaces/surface.wgsl.js';
import { samplerOf } from './textures/samplers.js';
import type { Sheet } from './textures/sheets.js';

type Source = Pick<Sheet, 'view' | 'maps'>;

export class Renderer {
  readonly resources: Resources;
  readonly heap: Heap;
  /** Bound where nothing is sampled. */
  readonly blank: Source;
  readonly rows: Rows;
  readonly materials: Materials;
  readonly lighting: Lighting;
  readonly clips: Clips;
  readonly depth: Attachment;
  /** The `Frame` uniform. */
  readonly view: Mirror;
  /** Group 0 and group 1 of every pipeline that draws into the picture. */
  readonly sceneLayout: GPUBindGroupLayout;
  readonly sourcesLayout: GPUBindGroupLayout;
  /** Hears why a row cannot be drawn. The rest of the frame goes on. */
  onRowError?: (row: number, error: unknown) => void;
  /** Hears of a painter's long work. The picture is not whole until a frame follows it. */
  onWork?: (work: Promise<unknown>) => void;
  /** Rows that would take `resources.bulk` past this are refused. */
  budget = Infinity;

  /** Rows that were refused are not tried again until they show something else. */
  readonly #refused = new Set<number>();
  readonly #changes: Changes;
  readonly #painters = new Map<PainterClass, Painter>();
  readonly #painterOfRow: (Painter | undefined)[] = [];
  readonly #sceneBindings: Bindings;
  readonly #sourceBindings = new WeakMap<Page, WeakMap<Source, Bindings>>();
  readonly #repeating: GPUSampler;
  readonly #clamping: GPUSampler;
  readonly #samples: Attachment;
  readonly #unfinished: Attachment;

  constructor(
    readonly gpu: Gpu,
    readonly store: Store,
    readonly features: ReadonlySet<Feature> = new Set([surfaceFeature]),
  ) {
    const resources = (this.resources = new Resources(gpu));
    this.#changes = store.watch();
    this.heap = new Heap(resources);
    const texel = resources.texture({ label: 'blank', size: [1], format: 'rgba8unorm', usage: GPUTextureUsage.TEXTURE_BINDING });
    this.blank = { view: texel.createView({ dimension: '2d-array' }) };
    this.rows = new Rows(resources, 'rows', ROW.words);
    this.view = new Mirror(resources, 'frame', FRAME.words, GPUBufferUsage.UNIFORM);
    this.materials = new Materials(this);
    this.lighting = this.painter(Lighting);
    this.clips = new Clips(resources);
    this.#sceneBindings = new Bindings(gpu.device);
    this.#repeating = samplerOf(gpu, ['repeat']);
    this.#clamping = samplerOf(gpu, ['clamp-to-edge']);
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage;
    this.depth = new Attachment(resources, 'depth', DEPTH_FORMAT, RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_SRC);
    this.#samples = new Attachment(resources, 'samples', gpu.format, RENDER_ATTACHMENT);
    this.#unfinished = new Attachment(resources, 'unfinished', gpu.format);
    this.sceneLayout = gpu.layout('scene', () => [
      uniformEntry(VERTEX | FRAGMENT | COMPUTE),
      readEntry(VERTEX | FRAGMENT | COMPUTE),
      readEntry(FRAGMENT),
      readEntry(VERTEX | FRAGMENT),
      ...LIGHTING_ENTRIES,
    ]);
    this.sourcesLayout = gpu.layout('sources', () => [
      readEntry(VERTEX | FRAGMENT),
      SHEET_ENTRY,
      SAMPLER_ENTRY,
      SAMPLER_ENTRY,
      ...MAP_FEATURES.flatMap(() => [SHEET_ENTRY, SAMPLER_ENTRY]),
    ]);
  }

  /** This renderer's one painter of a class. */
  painter<P extends Painter>(Class: PainterClass<P>): P {
    return cached(this.#painters, Class, () => new Class(this)) as P;
  }

  painterOf(kind: string): Painter | undefined {
    for (const { painters } of this.features) if (painters?.[kind]) return this.painter(painters[kind]);
  }

  /** Group 0. Call it while encoding. A light's view has its own `frame`, and cannot read the shadow maps that it draws. */
  sceneGroup(view = this.view, bindings = this.#sceneBindings): GPUBindGroup {
    const { rows, materials, clips, lighting } = this;
    const lights = lighting.bound(view === this.view);
    return bindings.of(this.sceneLayout, view.buffer, rows.buffer, materials.table.buffer, clips.table.buffer, ...lights);
  }

  /** Group 1. Call it while encoding. */
  sources(page = this.heap.firstPage, sheet = this.blank): GPUBindGroup {
    const { gpu, blank } = this;
    const plain = sheet.maps ? blank : sheet;
    const maps: Bound[] = [];
    for (let slot = 0; slot < MAP_FEATURES.length; slot++) {
      const map = sheet.maps?.[slot];
      maps.push((map?.sheet ?? plain).view, map ? samplerOf(gpu, map.wrap, map.nearest) : this.#repeating);
    }
    const bindings = cached(
      cached(this.#sourceBindings, page, () => new WeakMap()),
      sheet,
      () => new Bindings(gpu.device),
    );
    return bindings.of(this.sourcesLayout, page.buffer, plain.view, this.#repeating, this.#clamping, ...maps);
  }

  /** Brings the GPU's copy up to date with the store, which also frees what removed rows held. */
  sync(): void {
    const { store, rows, resources } = this;
    const changes = this.#changes;
    store.update();
    for (const Class of [...this.features].flatMap(({ passes = [] }) => passes)) {
      if (this.#painters.has(Class)) continue;
      this.painter(Class);
      for (let row = 0; row < store.size; row++) changes.add(row, EVERYTHING);
    }
    if (!changes.count) return;
    rows.reserve(store.size * ROW.words);
    let kind: string | undefined;
    let painterOfKind: Painter | undefined;
    for (let index = 0; index < changes.count; index++) {
      const row = changes.rows[index];
      const content = store.shown(row);
      if (content && content.kind !== kind) {
        painterOfKind = this.painterOf((kind = content.kind));
      }
      const painter = content && painterOfKind;
      let bits = changes.bits[row];
      if (this.#refused.size && this.#refused.has(row)) {
        if (content && !(bits & (CONTENT | STYLE))) continue;
        this.#refused.delete(row);
      }
      if (painter !== this.#painterOfRow[row]) {
        this.#painterOfRow[row]?.remove?.(row);
        put(this.#painterOfRow, row, painter);
        bits = EVERYTHING;
      }
      if (!painter) continue;
      rows.write(store, row, content, bits);
      try {
        const { bulk } = resources;
        painter.set?.(row, content, bits);
        if (resources.bulk > this.budget && resources.bulk > bulk) this.#refuse(row);
      } catch (error) {
        this.onRowError?.(row, error);
      }
    }
    for (const painter of this.#painters.values()) painter.sync?.(changes);
    changes.clear();
  }

  #refuse(row: number): void {
    this.#painterOfRow[row]!.remove?.(row);
    this.#painterOfRow[row] = undefined;
    this.#refused.add(row);
    this.onRowError?.(row, 'the GPU is out of memory, so it is not drawn');
  }

  render(request: FrameRequest): Frame {
    const { gpu, resources } = this;
    const { width, height } = request.target;
    const depth = this.depth.view(width, height, request.samples);
    const frame: Frame = { ...request, width, height, depth, steps: [], drawCalls: 0, animating: false, raiseAlpha: undefined };
    this.sync();
    writeView(this.view, request.view, width, height, request.time);
    for (const painter of this.#painters.values()) painter.prepare?.(frame);
    for (const painter of this.#painters.values()) painter.finish?.(frame);
    resources.upload();

    const encoder = gpu.device.createCommandEncoder({ label: 'frame' });
    const target = request.target.createView();
    const samples = request.samples > 1 ? this.#samples.view(width, height, request.samples) : void this.#samples.destroy();
    // A canvas drops colour that exceeds its alpha, so light added over a clear background needs alpha of its own.
    const unfinished =
      frame.raiseAlpha && alphaOf(frame.background) < 1
        ? this.#unfinished.view(width, height, 1)
        : void this.#unfinished.destroy();
    encodeSteps(encoder, frame, this.sceneGroup(), samples, unfinished ?? target);
    if (unfinished) frame.raiseAlpha!(gpu, encoder, unfinished, target);
    gpu.device.queue.submit([encoder.finish()]);
    return frame;
  }

  destroy(): void {
    this.store.unwatch(this.#changes);
    this.resources.destroy();
  }
}
