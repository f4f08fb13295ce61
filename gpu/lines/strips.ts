// Draws the strips that hide things: lines and edges. A camera move costs nothing here, however many there are.
import { floatBits } from '../../src/math/arrays.js';
import type { Sight } from '../../src/occlusion/sight.js';
import { hasSurfaces, resolveSurfaceDepth } from '../depth.js';
import { type Frame, ORDER } from '../frame.js';
import type { Bindable } from '../layout.js';
import type { Page } from '../memory/heap.js';
import { StagedBuffer } from '../memory/staged-buffer.js';
import type { Pass } from '../painter.js';
import { type Bindings, type Program, program } from '../program.js';
import { appendRange, type QuadRange, Quads } from '../quads.js';
import type { GpuScene } from '../scene.js';
import type { TextureSet } from '../textures/textures.js';
import { opaqueStripsWgsl, type StripSource } from './strips.wgsl.js';

export interface StripItem {
  /** Its header's address. */
  readonly line: number;
  readonly quads: number;
  readonly page: Page;
  readonly textures?: TextureSet;
  /** For blocks that rows of different styles share. `half` is as in a header. */
  readonly color?: number;
  readonly half?: number;
}

/** After this many items come spare quads, so that a line can grow without moving all that follow it. */
const ITEMS_PER_GAP = 64;
const GAP = 48;

/** Its buffers are as `opaqueStripsWgsl` describes them. `vertexBindings` are any more that the source reads. */
export const stripProgram = (
  frame: Frame,
  source: StripSource,
  firsts: Bindable,
  items: Bindable,
  depth?: GPUTextureView,
  vertexBindings?: Bindings,
): Program | undefined =>
  program(frame, {
    label: source.label,
    wgsl: opaqueStripsWgsl(source, !!depth),
    fogged: true,
    vertexBindings,
    bindings: {
      'var<storage> firsts: array<u32>': firsts,
      'var<storage> items: array<vec4u>': items,
      'var depthTexture: texture_depth_2d': depth ?? frame.scene.blank.depth,
    },
  });

/** Rows that one pipeline draws. */
export class StripList {
  readonly #items = new Map<number, StripItem>();
  readonly #firsts: StagedBuffer;
  readonly #table: StagedBuffer;
  #rows: number[] = [];
  #ranges: QuadRange[] = [];
  #stale = false;
  #orderVersion = -1;

  /** Of rows at one depth, `ordered` ones lie as in the document. Strips that keep `withinRows` are hidden when those are. */
  constructor(
    readonly scene: GpuScene,
    public source: StripSource,
    readonly options: Readonly<{ ordered?: boolean; withinRows?: boolean }> = {},
  ) {
    this.#firsts = new StagedBuffer(scene.resources, 'first strips');
    this.#table = new StagedBuffer(scene.resources, 'strip items');
    scene.shared(StripPass).lists.push(this);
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
    this.#ranges = [];
  }

  /** Sends only the words that differ. */
  #update(): void {
    const { store } = this.scene;
    const firsts = this.#firsts;
    const table = this.#table;
    const ordered = this.options.ordered && this.#items.size > 1;
    if (!this.#stale && !(ordered && this.#orderVersion !== store.order.version)) return;
    this.#stale = false;
    this.#orderVersion = store.order.version;
    const order = ordered ? store.order.byRow() : undefined;
    const rows = (this.#rows = [...this.#items.keys()].sort((a, b) => (order ? order[a] - order[b] : a - b)));
    firsts.reserve(rows.length + 2);
    table.reserve(rows.length * 4);
    this.#ranges = [];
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
      appendRange(this.#ranges, item, first, (end = first + item.quads));
    });
    firsts.update(0, rows.length);
    firsts.update(1, end);
  }

  #rangesIn(sight: Sight): QuadRange[] {
    const ranges: QuadRange[] = [];
    this.#rows.forEach((row, index) => {
      if (sight.hides(row)) return;
      const item = this.#items.get(row)!;
      const start = this.#firsts.u32[index + 2];
      if (ranges.at(-1)?.end !== start) ranges.push({ start, end: start });
      appendRange(ranges, item, start, start + item.quads);
    });
    return ranges;
  }

  /** `depth` is that of the surfaces that its strips may rest on, if there are any. */
  draw(frame: Frame, depth: GPUTextureView | undefined): void {
    this.#update();
    const use = stripProgram(frame, this.source, this.#firsts, this.#table, depth);
    const ranges = frame.sight && this.options.withinRows ? this.#rangesIn(frame.sight) : this.#ranges;
    frame.draw(ORDER.lines, this.scene.shared(Quads).plan(frame, ranges, use));
  }
}

export class StripPass implements Pass {
  static readonly id = 'StripPass';
  readonly lists: Pick<StripList, 'size' | 'draw'>[] = [];

  prepare(frame: Frame): void {
    for (const list of this.lists) if (list.size) list.draw(frame, hasSurfaces(frame) ? resolveSurfaceDepth(frame) : undefined);
  }
}
