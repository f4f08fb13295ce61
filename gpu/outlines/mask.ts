// Draws ringed rows flat into a mask, each in its ring's colour.
import type { Geometry } from '../../src/geometry/geometry.js';
import { cached } from '../../src/math/arrays.js';
import { premultiplied } from '../../src/values/color.js';
import { DECALS, type Frame, OPAQUE } from '../frame.js';
import { Bindings, FRAGMENT, readEntry, VERTEX } from '../memory/bindings.js';
import type { Page } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import { Attachment } from '../memory/resources.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { idOf } from '../surfaces/materials.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { listedRowsWgsl, maskWgsl, stencilledRowsWgsl } from './outlines.wgsl.js';
import { MASK_FORMAT, outlinePipeline } from './pipeline.js';
import { type Flat, roundedCount, type Stencil } from './stencil.js';

/** A shader gives its coverage, and paints that much of the blend constant. */
const CONSTANT: GPUBlendComponent = { srcFactor: 'constant', dstFactor: 'one-minus-src-alpha' };

export interface Ring {
  readonly row: number;
  readonly color: number;
  /** Of instances, only this one is ringed. */
  readonly index: number | null;
}

/** Rows that share a draw, of meshes in a `page` or of something `flat`; or else one row that its own painter draws. */
interface Group extends Ring {
  readonly rows: number[];
  readonly page?: Page;
  readonly vertices?: number;
  readonly flat?: Flat;
}

export class Mask {
  /** The rows that are drawn, and those of them that are no surfaces. */
  rows: number[] = [];
  flatRows = new Set<number>();
  #surfaces: Group[] = [];
  #flats: Ring[] = [];
  #groups: Group[] = [];
  #stale = false;
  readonly #listed: Mirror;
  readonly #mask: Attachment;
  readonly #samples: Attachment;
  readonly #bindings = new Map<Stencil | undefined, Bindings>();
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    const { resources } = renderer;
    this.#listed = new Mirror(resources, 'ringed rows');
    this.#mask = new Attachment(resources, 'ring mask', MASK_FORMAT);
    this.#samples = new Attachment(resources, 'ring samples', MASK_FORMAT, GPUTextureUsage.RENDER_ATTACHMENT);
  }

  #painterOf(row: number): Painter | undefined {
    return this.#renderer.painterOf(this.#renderer.store.content[row]!.kind);
  }

  /** Of rows that are shown. */
  set(rings: Ring[]): void {
    const groups = new Map<string | number, Group>();
    this.#flats = [];
    for (const ring of rings) {
      const { row, color } = ring;
      const content = this.#renderer.store.content[row]!;
      const painter = this.#painterOf(row);
      const page = painter instanceof Surfaces && painter.meshOfRow[row]?.block.page;
      if (painter?.flat) this.#flats.push(ring);
      else if (painter?.silhouette && content.bounds) groups.set(row, { ...ring, rows: [row] });
      else if (page) {
        const vertices = 3 * roundedCount((content as Geometry).triangles);
        cached(groups, `${color} ${idOf(page)} ${vertices}`, (): Group => ({ ...ring, rows: [], page, vertices })).rows.push(row);
      }
    }
    this.#surfaces = [...groups.values()];
    this.#stale = true;
  }

  /** Labels come and go with the view, so what is flat is listed for each frame. */
  update(): void {
    if (!this.#stale && !this.#flats.length) return;
    const groups = new Map<string, Group>();
    this.flatRows = new Set();
    for (const ring of this.#flats) {
      const flat = this.#painterOf(ring.row)!.flat!(ring.row, ring.index);
      if (!flat) continue;
      const { stencil, page, sheet, quads, first } = flat;
      const key = `${ring.color} ${stencil.name} ${idOf(page)} ${sheet && idOf(sheet)} ${quads} ${first}`;
      cached(groups, key, (): Group => ({ ...ring, rows: [], flat })).rows.push(ring.row);
      this.flatRows.add(ring.row);
    }
    this.#groups = [...this.#surfaces, ...groups.values()];
    this.rows = this.#groups.flatMap((group) => group.rows);
    this.#listed.reserve(this.rows.length);
    this.rows.forEach((row, at) => this.#listed.update(at, row));
    this.#stale = false;
    if (!this.rows.length) for (const attachment of [this.#mask, this.#samples]) attachment.destroy();
  }

  /** Returns what the step will have drawn into. */
  addStep(frame: Frame): GPUTextureView {
    const mask = this.#mask.view(frame.width, frame.height, 1);
    // If it can, it goes before the picture's passes, so as not to split them.
    const order = this.#groups.some(({ flat }) => flat?.stencil.draped) ? DECALS + 1 : OPAQUE - 1;
    frame.drawCalls += this.#groups.length;
    frame.steps.push({ order, encode: (encoder) => this.#draw(encoder, frame, mask) });
    return mask;
  }

  #draw(encoder: GPUCommandEncoder, frame: Frame, mask: GPUTextureView): void {
    const renderer = this.#renderer;
    const { gpu, clips, sourcesLayout } = renderer;
    const { samples, width, height } = frame;
    const target = samples > 1 ? { view: this.#samples.view(width, height, samples), resolveTarget: mask } : { view: mask };
    const pass = encoder.beginRenderPass({
      label: 'ring mask',
      colorAttachments: [{ ...target, loadOp: 'clear', storeOp: samples > 1 ? 'discard' : 'store' }],
    });
    const blend = { color: CONSTANT, alpha: CONSTANT };
    const setPipeline = (key: string, code: () => string, own: GPUBindGroupLayout): void =>
      pass.setPipeline(
        outlinePipeline(renderer, { key: key + clips.active, code, layouts: [sourcesLayout, own], samples, blend }),
      );
    const use = (source: string, own: GPUBindGroupLayout): void => setPipeline(source, () => maskWgsl(source, clips.wgsl), own);
    const bindingsOf = (stencil?: Stencil): Bindings => cached(this.#bindings, stencil, () => new Bindings(gpu.device));
    pass.setBindGroup(0, renderer.sceneGroup());
    let instance = 0;
    for (const { color, rows, page, vertices, flat, index } of this.#groups) {
      pass.setBlendConstant(premultiplied(color));
      if (flat) {
        const { stencil, quads = 1, first = 0 } = flat;
        const own = stencil.bindings ?? [];
        const layout = gpu.layout(`stencil ${stencil.name} ${samples}`, () => [
          readEntry(VERTEX),
          { visibility: VERTEX | FRAGMENT, texture: { sampleType: 'depth', multisampled: samples > 1 } },
          ...own.map(({ entry }) => entry(frame)),
        ]);
        setPipeline('', () => stencil.wgsl(frame, clips.wgsl) + stencilledRowsWgsl, layout);
        pass.setBindGroup(1, renderer.sources(flat.page, flat.sheet));
        pass.setBindGroup(
          2,
          bindingsOf(stencil).of(layout, this.#listed.buffer, frame.depth, ...own.map((each) => each.bound(renderer, frame))),
        );
        pass.draw(quads * 6, rows.length, first * 6, instance);
      } else if (page) {
        const layout = gpu.layout('ringed rows', () => [readEntry(VERTEX)]);
        use(listedRowsWgsl, layout);
        pass.setBindGroup(1, renderer.sources(page));
        pass.setBindGroup(2, bindingsOf().of(layout, this.#listed.buffer));
        pass.draw(vertices!, rows.length, 0, instance);
      } else this.#painterOf(rows[0])!.silhouette!(pass, rows[0], index, use);
      instance += rows.length;
    }
    pass.end();
  }
}
