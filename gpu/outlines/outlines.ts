// Selection rings and the hover box. A ring is the border of a mask, drawn over the picture.
import { project } from '../../src/camera/view.js';
import { boundsOfBox, BOX, clearBox, cornersOf, growBox } from '../../src/math/boxes.js';
import type { Vec3 } from '../../src/math/types.js';
import { type Highlight, highlights } from '../../src/picking/highlight.js';
import { type Changes, CONTENT, STYLE } from '../../src/scene/changes.js';
import { isProjector } from '../../src/scene/content.js';
import { alphaOf, premultiplied } from '../../src/values/color.js';
import { BLEND_OVER, type Frame, OUTLINES } from '../frame.js';
import { Bindings, FRAGMENT, SAMPLER_ENTRY, uniformEntry, VERTEX } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { samplerOf } from '../textures/samplers.js';
import { Mask, type Ring } from './mask.js';
import { boxWgsl, RING_WIDTH, ringWgsl } from './outlines.wgsl.js';
import { outlinePipeline } from './pipeline.js';

const BOX_OPACITY = 0.3;
/** With more rings than this, finding the part of the picture that they touch costs more than it saves. */
const MOST_BOUNDED = 256;

type Scissor = [x: number, y: number, width: number, height: number];

export class Outlines implements Painter {
  readonly #outlined = new Set<number>();
  #stale = false;
  #marks?: Highlight;
  readonly #mask: Mask;
  readonly #corners: Mirror;
  readonly #bindings: Bindings[];
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.#mask = new Mask(renderer);
    this.#corners = new Mirror(renderer.resources, 'hover box', 36, GPUBufferUsage.UNIFORM);
    this.#bindings = [0, 1].map(() => new Bindings(renderer.gpu.device));
  }

  sync({ rows, count, union }: Changes): void {
    if (!(union & (STYLE | CONTENT))) return;
    const { store } = this.#renderer;
    this.#stale = true;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      if (alphaOf(store.style[row].outline ?? 0) && store.shown(row)) this.#outlined.add(row);
      else this.#outlined.delete(row);
    }
  }

  #rings(): Ring[] {
    const marks = this.#marks;
    const { store } = this.#renderer;
    // A shape's own ring shows while it is hovered, so that a click that selects it is seen at once.
    const marked = store.subtrees(marks?.outlined ?? []).filter((row) => !this.#outlined.has(row) && store.shown(row));
    return [
      ...marked.map((row) => ({ row, color: marks!.color, index: marks!.index })),
      ...[...this.#outlined].map((row) => ({ row, color: store.style[row].outline!, index: null })),
    ];
  }

  finish(frame: Frame): void {
    const mask = this.#mask;
    const marks = highlights.get(this.#renderer.store);
    if (marks !== this.#marks) this.#stale = true;
    this.#marks = marks;
    if (this.#stale) mask.set(this.#rings());
    this.#stale = false;
    mask.update();
    if (marks) marks.flatRows = mask.flatRows;
    if (marks?.box) this.#addBox(frame, marks.box, marks.color);
    const scissor = mask.rows.length && this.#scissor(frame);
    if (!scissor || !scissor[2] || !scissor[3]) return;
    const view = mask.addStep(frame);
    frame.drawCalls++;
    frame.steps.push({ order: OUTLINES, depth: 'read', draw: (pass) => this.#drawRings(pass, frame, view, scissor) });
  }

  /** The target's pixels that rings may touch. */
  #scissor({ view, width, height }: Frame): Scissor {
    const { store } = this.#renderer;
    const all: Scissor = [0, 0, width, height];
    if (this.#mask.rows.length > MOST_BOUNDED) return all;
    const box = clearBox(new Float64Array(BOX));
    let reach = 0;
    for (const row of this.#mask.rows) {
      const content = store.content[row]!;
      if (content.bounds) growBox(box, store.boxes, row * BOX);
      else if (isProjector(content)) growBox(box, content.paintedBox(store, row), 0);
      else return all;
      reach = Math.max(reach, content.padding ?? 0);
    }
    const bounds = boundsOfBox(box);
    if (!bounds) return [0, 0, 0, 0];
    const corners = cornersOf(bounds).map((corner) => project(view, corner));
    if (!view.orthographic && corners.some(({ depth }) => depth <= 0)) return all;
    reach += RING_WIDTH + 2;
    const span = (axis: 'x' | 'y', scale: number, most: number): number[] => {
      const places = corners.map((corner) => corner[axis]);
      const ends = [Math.min(...places) - reach, Math.max(...places) + reach];
      return ends.map((end) => Math.min(Math.max(Math.round(end * scale), 0), most));
    };
    const [[left, right], [top, bottom]] = [span('x', width / view.width, width), span('y', height / view.height, height)];
    return [left, top, right - left, bottom - top];
  }

  #drawRings(pass: GPURenderPassEncoder, { samples, width, height }: Frame, mask: GPUTextureView, scissor: Scissor): void {
    const layout = this.#renderer.gpu.layout('ring', () => [{ visibility: FRAGMENT, texture: {} }, SAMPLER_ENTRY]);
    const drawing = { key: 'ring', code: () => ringWgsl, layouts: [layout], samples, blend: BLEND_OVER };
    pass.setPipeline(outlinePipeline(this.#renderer, { ...drawing, depthCompare: 'always' }));
    pass.setBindGroup(1, this.#bindings[0].of(layout, mask, samplerOf(this.#renderer.gpu, ['clamp-to-edge'])));
    pass.setScissorRect(...scissor);
    pass.draw(3);
    pass.setScissorRect(0, 0, width, height);
  }

  #addBox(frame: Frame, box: readonly Vec3[], color: number): void {
    const layout = this.#renderer.gpu.layout('hover box', () => [uniformEntry(VERTEX | FRAGMENT)]);
    box.forEach((corner, index) =>
      this.#corners.f32.set(
        corner.map((part, axis) => part - frame.view.eye[axis]),
        index * 4,
      ),
    );
    this.#corners.f32.set(premultiplied(color, BOX_OPACITY), 32);
    this.#corners.touch(0, 36);
    frame.drawCalls++;
    const drawing = { key: 'box', code: () => boxWgsl, layouts: [layout], samples: frame.samples, blend: BLEND_OVER };
    const draw = (pass: GPURenderPassEncoder): void => {
      pass.setPipeline(
        outlinePipeline(this.#renderer, { ...drawing, depthCompare: 'greater-equal', topology: 'triangle-strip' }),
      );
      pass.setBindGroup(1, this.#bindings[1].of(layout, this.#corners.buffer));
      pass.draw(14);
    };
    frame.steps.push({ order: OUTLINES, depth: 'read', draw });
  }
}
