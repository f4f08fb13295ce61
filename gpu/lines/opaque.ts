// Draws the strips that hide things: lines and edges. A camera move costs nothing here, however many there are.
import { floatBits } from '../../src/math/arrays.js';
import { DEPTH_FORMAT, type Frame, UNPAINTED } from '../frame.js';
import { Bindings, readEntry, VERTEX } from '../memory/bindings.js';
import type { Page } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import { Attachment } from '../memory/resources.js';
import type { Painter } from '../painter.js';
import { describePipeline } from '../pipeline.js';
import type { Renderer } from '../renderer.js';
import type { Sheet } from '../textures/sheets.js';
import { extendRuns, type Run } from '../translucent/quads.js';
import { Translucent } from '../translucent/translucent.js';
import { opaqueDepthEntry } from '../translucent/translucent.wgsl.js';
import { opaqueStripsWgsl, type StripSource } from './opaque.wgsl.js';

export interface StripItem {
  /** Its header's address. */
  readonly line: number;
  readonly quads: number;
  readonly page: Page;
  readonly sheet?: Sheet;
  /** For blocks that rows of different looks share. `half` is as in a header. */
  readonly color?: number;
  readonly half?: number;
}

/** After this many items come spare quads, so that a line can grow without moving all that follow it. */
const ITEMS_PER_GAP = 64;
const GAP = 48;

/** Rows that one pipeline draws. */
export class StripList {
  readonly #items = new Map<number, StripItem>();
  readonly #firsts: Mirror;
  readonly #table: Mirror;
  readonly #bindings: Bindings;
  #runs: Run[] = [];
  #stale = false;
  #orderVersion = -1;
  readonly #renderer: Renderer;
  readonly #ordered: boolean;

  /** Of rows at one depth, `ordered` ones lie as in the document. */
  constructor(
    renderer: Renderer,
    public source: StripSource,
    ordered: boolean,
  ) {
    this.#renderer = renderer;
    this.#ordered = ordered;
    this.#firsts = new Mirror(renderer.resources, 'first strips');
    this.#table = new Mirror(renderer.resources, 'strip items');
    this.#bindings = new Bindings(renderer.gpu.device);
    renderer.painter(OpaqueStrips).lists.push(this);
  }

  get size(): number {
    return this.#items.size;
  }

  set(row: number, item: StripItem): void {
    const old = this.#items.get(row);
    this.#stale ||= !old || (Object.keys(item) as (keyof StripItem)[]).some((key) => old[key] !== item[key]);
    this.#items.set(row, item);
  }

  delete(row: number): void {
    if (!this.#items.delete(row)) return;
    this.#stale = true;
    this.#runs = [];
  }

  /** Sends only the words that differ. */
  update(): void {
    const { store } = this.#renderer;
    const firsts = this.#firsts;
    const table = this.#table;
    const ordered = this.#ordered && this.#items.size > 1;
    if (!this.#stale && !(ordered && this.#orderVersion !== store.orderVersion)) return;
    this.#stale = false;
    this.#orderVersion = store.orderVersion;
    const order = ordered ? store.documentOrder() : undefined;
    const rows = [...this.#items.keys()].sort((a, b) => (order ? order[a] - order[b] : a - b));
    firsts.reserve(rows.length + 2);
    table.reserve(rows.length * 4);
    this.#runs = [];
    let end = 0;
    rows.forEach((row, index) => {
      const item = this.#items.get(row)!;
      const old = firsts.u32[index + 2];
      const first = index % ITEMS_PER_GAP || !index ? end : old >= end && old <= end + GAP * 2 ? old : end + GAP;
      firsts.update(index + 2, first);
      table.update(index * 4, row);
      table.update(index * 4 + 1, item.line);
      table.update(index * 4 + 2, item.color ?? 0);
      table.update(index * 4 + 3, floatBits(item.half ?? 0) >>> 0);
      extendRuns(this.#runs, item, first, (end = first + item.quads));
    });
    firsts.update(0, rows.length);
    firsts.update(1, end);
    this.#renderer.painter(Translucent).quads.reserve(this.#runs);
  }

  draw(pass: GPURenderPassEncoder, frame: Frame, surfaces: GPUTextureView, resting: boolean): void {
    const { source } = this;
    const { gpu, clips } = this.#renderer;
    const { samples } = frame;
    const layout = gpu.layout(`strips ${samples}`, () => [readEntry(VERTEX), readEntry(VERTEX), opaqueDepthEntry(samples)]);
    const label = `strips ${source.name} ${samples} ${resting} ${clips.active}`;
    pass.setPipeline(
      gpu.once(label, (device) => {
        const code = opaqueStripsWgsl(source, samples, resting, clips.wgsl);
        const layouts = [this.#renderer.sourcesLayout, layout];
        return device.createRenderPipeline(describePipeline(this.#renderer, { label, code, layouts, samples }));
      }),
    );
    pass.setBindGroup(2, this.#bindings.of(layout, this.#firsts.buffer, this.#table.buffer, surfaces));
    this.#renderer.painter(Translucent).quads.draw(pass, frame, this.#runs);
  }
}

class OpaqueStrips implements Painter {
  readonly lists: StripList[] = [];
  /** A copy of the surfaces' depth, since a pass cannot read the depth that it writes. */
  readonly #surfaces: Attachment;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_DST } = GPUTextureUsage;
    this.#surfaces = new Attachment(
      renderer.resources,
      'surface depth',
      DEPTH_FORMAT,
      RENDER_ATTACHMENT | TEXTURE_BINDING | COPY_DST,
    );
  }

  finish(frame: Frame): void {
    const lists = this.lists.filter((list) => list.size);
    if (!lists.length) return this.#surfaces.destroy();
    const resting = frame.steps.some((step) => 'depth' in step && step.depth === 'write');
    const view = resting
      ? this.#surfaces.view(frame.width, frame.height, frame.samples)
      : this.#surfaces.view(1, 1, frame.samples);
    frame.surfaceDepth = view;
    const encode = (encoder: GPUCommandEncoder): void =>
      encoder.copyTextureToTexture({ texture: this.#renderer.depth.texture! }, { texture: this.#surfaces.texture! }, [
        frame.width,
        frame.height,
      ]);
    if (resting) frame.steps.push({ order: UNPAINTED + 1, encode });
    for (const list of lists) {
      list.update();
      frame.steps.push({ order: UNPAINTED + 2, depth: 'write', draw: (pass) => list.draw(pass, frame, view, resting) });
    }
  }
}
