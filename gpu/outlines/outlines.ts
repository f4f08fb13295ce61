// Selection rings and the hover box. Ringed shapes are drawn flat into a mask, whose border is then drawn over the picture.
import { project } from '../../src/camera/view.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { cached } from '../../src/math/arrays.js';
import { boundsOfBox, BOX, clearBox, growBox } from '../../src/math/boxes.js';
import type { Vec3 } from '../../src/math/types.js';
import { cornersOf, type Marks, marksOf } from '../../src/picking/marks.js';
import { type Changes, CONTENT, STYLE } from '../../src/scene/changes.js';
import { alphaOf, unpackColor } from '../../src/values/color.js';
import { BLEND_OVER, DEPTH_FORMAT, type Frame, OPAQUE, OUTLINES } from '../frame.js';
import { Bindings, FRAGMENT, readEntry, SAMPLER_ENTRY, uniformEntry, VERTEX } from '../memory/bindings.js';
import type { Page } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import { Attachment } from '../memory/resources.js';
import { paintAlways, type Painter, paintersByKind } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { idOf } from '../surfaces/materials.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { samplerOf } from '../textures/samplers.js';
import { boxWgsl, listedRowsWgsl, maskWgsl, RING_WIDTH, ringWgsl } from './outlines.wgsl.js';

const MASK_FORMAT = 'rgba8unorm';
const BOX_OPACITY = 0.3;
/** With more rings than this, finding the part of the picture that they touch costs more than it saves. */
const MOST_BOUNDED = 256;

/** A shader that gives 1 paints the blend constant. */
const CONSTANT: GPUBlendComponent = { srcFactor: 'constant', dstFactor: 'zero' };

function premultiplied(color: number, opacity = 1): number[] {
  const [r, g, b, a] = unpackColor(color);
  return [r, g, b, 1].map((part) => part * a * opacity);
}

/** Rows that share a draw; or, with no page, one row that its own painter draws. */
interface Group {
  readonly color: number;
  readonly rows: number[];
  readonly page?: Page;
  readonly vertices: number;
  readonly index: number | null;
}

export class Outlines implements Painter {
  private readonly outlined = new Set<number>();
  private groups: Group[] = [];
  private ringed: number[] = [];
  private stale = false;
  private marks?: Marks;
  private readonly listed: Mirror;
  private readonly corners: Mirror;
  private readonly mask: Attachment;
  private readonly samples: Attachment;
  private readonly bindings: Bindings[];

  constructor(private readonly renderer: Renderer) {
    const { resources, gpu } = renderer;
    this.listed = new Mirror(resources, 'ringed rows');
    this.corners = new Mirror(resources, 'hover box', 36, GPUBufferUsage.UNIFORM);
    this.mask = new Attachment(resources, 'ring mask', MASK_FORMAT);
    this.samples = new Attachment(resources, 'ring samples', MASK_FORMAT, GPUTextureUsage.RENDER_ATTACHMENT);
    this.bindings = [0, 1, 2].map(() => new Bindings(gpu.device));
  }

  sync({ rows, count, union }: Changes): void {
    if (!(union & (STYLE | CONTENT))) return;
    const { store } = this.renderer;
    this.stale = true;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      if (alphaOf(store.style[row].outline ?? 0) && store.shown(row)?.bounds) this.outlined.add(row);
      else this.outlined.delete(row);
    }
  }

  private regroup(): void {
    const { renderer, outlined, marks, listed } = this;
    const { store } = renderer;
    const groups = new Map<string | number, Group>();
    const add = (row: number, color: number, index: number | null): void => {
      const content = store.shown(row);
      if (!content?.bounds) return;
      if (content.kind !== 'surface') {
        if (this.painterOf(row)?.silhouette) groups.set(row, { color, rows: [row], vertices: 0, index });
        return;
      }
      const mesh = renderer.painter(Surfaces).meshOfRow[row];
      if (!mesh) return;
      const { page } = mesh.block;
      const { triangles } = content as Geometry;
      const vertices = 3 * (triangles > 4096 ? triangles : 2 ** Math.ceil(Math.log2(triangles)));
      cached(groups, `${color} ${idOf(page)} ${vertices}`, (): Group => ({ color, rows: [], page, vertices, index })).rows.push(
        row,
      );
    };
    // A shape's own ring shows while it is hovered, so that a click that selects it is seen at once.
    for (const row of store.subtrees(marks?.ringed ?? [])) if (!outlined.has(row)) add(row, marks!.color, marks!.index);
    for (const row of outlined) add(row, store.style[row].outline!, null);
    this.groups = [...groups.values()];
    this.ringed = this.groups.flatMap((group) => group.rows);
    listed.reserve(this.ringed.length);
    listed.u32.set(this.ringed);
    listed.touch(0, this.ringed.length);
  }

  private painterOf(row: number): Painter | undefined {
    const Class = paintersByKind.get(this.renderer.store.content[row]!.kind);
    return Class && this.renderer.painter(Class);
  }

  prepare(frame: Frame): void {
    const marks = marksOf.get(this.renderer.store);
    if (marks !== this.marks) this.stale = true;
    this.marks = marks;
    if (this.stale) this.regroup();
    this.stale = false;
    if (marks?.box) this.addBox(frame, marks.box, marks.color);
    if (!this.groups.length) return [this.mask, this.samples].forEach((attachment) => attachment.destroy());
    const scissor = this.scissor(frame);
    const mask = this.mask.view(frame.width, frame.height, 1);
    if (!scissor[2] || !scissor[3]) return;
    frame.drawCalls += this.groups.length + 1;
    frame.steps.push(
      // Before the picture's passes, so as not to split them.
      { order: OPAQUE - 1, encode: (encoder) => this.drawMask(encoder, frame, mask) },
      { order: OUTLINES, depth: 'read', draw: (pass) => this.drawRings(pass, frame, mask, scissor) },
    );
  }

  /** The target's pixels that rings may touch. */
  private scissor({ view, width, height }: Frame): [number, number, number, number] {
    const { boxes } = this.renderer.store;
    if (this.ringed.length > MOST_BOUNDED) return [0, 0, width, height];
    const box = clearBox(new Float64Array(BOX));
    for (const row of this.ringed) growBox(box, boxes, row * BOX);
    const corners = cornersOf(boundsOfBox(box)!).map((corner) => project(view, corner));
    if (!view.orthographic && corners.some(({ depth }) => depth <= 0)) return [0, 0, width, height];
    const span = (axis: 'x' | 'y', scale: number, most: number): number[] => {
      const places = corners.map((corner) => corner[axis]);
      const ends = [Math.min(...places) - RING_WIDTH - 2, Math.max(...places) + RING_WIDTH + 2];
      return ends.map((end) => Math.min(Math.max(Math.round(end * scale), 0), most));
    };
    const [[left, right], [top, bottom]] = [span('x', width / view.width, width), span('y', height / view.height, height)];
    return [left, top, right - left, bottom - top];
  }

  private pipeline(
    code: string,
    layouts: GPUBindGroupLayout[],
    samples: number,
    blend: GPUBlendState,
    depthCompare?: GPUCompareFunction,
  ) {
    const { gpu, sceneLayout } = this.renderer;
    return gpu.once(`outlines ${samples} ${layouts.map(idOf)} ${code}`, (device) => {
      const module = gpu.shader(code, 'outlines');
      return device.createRenderPipeline({
        label: 'outlines',
        layout: device.createPipelineLayout({ bindGroupLayouts: [sceneLayout, ...layouts] }),
        vertex: { module },
        fragment: { module, targets: [{ format: depthCompare ? gpu.format : MASK_FORMAT, blend }] },
        primitive: code === boxWgsl ? { topology: 'triangle-strip' } : {},
        depthStencil: depthCompare && { format: DEPTH_FORMAT, depthWriteEnabled: false, depthCompare },
        multisample: { count: samples },
      });
    });
  }

  private drawMask(encoder: GPUCommandEncoder, { samples, width, height }: Frame, mask: GPUTextureView): void {
    const { renderer } = this;
    const layout = renderer.gpu.layout('ringed rows', () => [readEntry(VERTEX)]);
    const target = samples > 1 ? { view: this.samples.view(width, height, samples), resolveTarget: mask } : { view: mask };
    const pass = encoder.beginRenderPass({
      label: 'ring mask',
      colorAttachments: [{ ...target, loadOp: 'clear', storeOp: samples > 1 ? 'discard' : 'store' }],
    });
    const use = (source: string, own: GPUBindGroupLayout): void => {
      const code = maskWgsl(source, renderer.clips.wgsl);
      pass.setPipeline(this.pipeline(code, [renderer.sourcesLayout, own], samples, { color: CONSTANT, alpha: CONSTANT }));
    };
    pass.setBindGroup(0, renderer.sceneGroup());
    let first = 0;
    for (const { color, rows, page, vertices, index } of this.groups) {
      pass.setBlendConstant(premultiplied(color));
      if (page) {
        use(listedRowsWgsl, layout);
        pass.setBindGroup(1, renderer.sources(page));
        pass.setBindGroup(2, this.bindings[0].of(layout, this.listed.buffer));
        pass.draw(vertices, rows.length, 0, first);
      } else this.painterOf(rows[0])!.silhouette!(pass, rows[0], index, use);
      first += rows.length;
    }
    pass.end();
  }

  private drawRings(
    pass: GPURenderPassEncoder,
    frame: Frame,
    mask: GPUTextureView,
    scissor: [number, number, number, number],
  ): void {
    const { gpu } = this.renderer;
    const layout = gpu.layout('ring', () => [{ visibility: FRAGMENT, texture: {} }, SAMPLER_ENTRY]);
    pass.setPipeline(this.pipeline(ringWgsl, [layout], frame.samples, BLEND_OVER, 'always'));
    pass.setBindGroup(1, this.bindings[1].of(layout, mask, samplerOf(gpu, ['clamp-to-edge'])));
    pass.setScissorRect(...scissor);
    pass.draw(3);
    pass.setScissorRect(0, 0, frame.width, frame.height);
  }

  private addBox(frame: Frame, box: readonly Vec3[], color: number): void {
    const { corners, renderer } = this;
    const layout = renderer.gpu.layout('hover box', () => [uniformEntry(VERTEX | FRAGMENT)]);
    box.forEach((corner, index) =>
      corners.f32.set(
        corner.map((part, axis) => part - frame.view.eye[axis]),
        index * 4,
      ),
    );
    corners.f32.set(premultiplied(color, BOX_OPACITY), 32);
    corners.touch(0, 36);
    frame.drawCalls++;
    const draw = (pass: GPURenderPassEncoder): void => {
      pass.setPipeline(this.pipeline(boxWgsl, [layout], frame.samples, BLEND_OVER, 'greater-equal'));
      pass.setBindGroup(1, this.bindings[2].of(layout, corners.buffer));
      pass.draw(14);
    };
    frame.steps.push({ order: OUTLINES, depth: 'read', draw });
  }
}

paintAlways(Outlines);
