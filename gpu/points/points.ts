// Paints point clouds: opaque ones with a draw each, the others through the translucent pass.
import { floatBits } from '../../src/math/arrays.js';
import { type PointCloud, pointSizeOf } from '../../src/models/points.js';
import { drawTest } from '../../src/scene/drawn.js';
import { alphaOf, WHITE } from '../../src/values/color.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import { type Frame, UNPAINTED } from '../frame.js';
import type { Block, Heap } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import type { Flat } from '../outlines/stencil.js';
import type { Feature, Painter } from '../painter.js';
import { describePipeline } from '../pipeline.js';
import type { Renderer } from '../renderer.js';
import { Translucent } from '../translucent/translucent.js';
import { POINT_WORDS, pointsChunk, pointsStencil, pointsWgsl } from './points.wgsl.js';

function upload(heap: Heap, { positions, colors, centre, pivot }: PointCloud): Block {
  const count = positions.length / 3;
  const block = heap.allocate(count * POINT_WORDS);
  const { f32, u32 } = block.page;
  const shift = centre.map((value, axis) => value - pivot[axis]);
  for (let point = 0, at = block.address; point < count; point++, at += POINT_WORDS) {
    for (let axis = 0; axis < 3; axis++) f32[at + axis] = positions[point * 3 + axis] + shift[axis];
    u32[at + 3] = colors ? colors[point] : WHITE;
  }
  return block;
}

export class Points implements Painter<PointCloud> {
  readonly clouds: Pool<PointCloud, Block>;
  readonly #shown = new Map<number, { cloud: PointCloud; block: Block; count: number; solid: boolean }>();
  readonly #translucent: Translucent;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.clouds = new Pool(
      (cloud) => upload(renderer.heap, cloud),
      (block) => renderer.heap.free(block),
    );
    this.#translucent = renderer.painter(Translucent);
  }

  set(row: number, cloud: PointCloud): void {
    const { store, rows } = this.#renderer;
    const [block, count] = [this.clouds.hold(cloud), cloud.positions.length / 3];
    const size = pointSizeOf(store.style[row]);
    const alpha = amountOf(size) && store.opacity[row] * alphaOf(store.colorOf(row));
    this.remove(row);
    this.#shown.set(row, { cloud, block, count, solid: alpha === 1 });
    rows.setPainted(row, block.address, floatBits(amountOf(size)), +inPixels(size));
    if (alpha > 0 && alpha < 1) this.#translucent.add(row, { chunk: pointsChunk, quads: count, page: block.page });
  }

  remove(row: number): void {
    const cloud = this.#shown.get(row)?.cloud;
    if (!cloud) return;
    this.clouds.release(cloud);
    this.#shown.delete(row);
    this.#translucent.delete(row);
  }

  flat(row: number): Flat | undefined {
    const shown = this.#shown.get(row);
    return shown && { stencil: pointsStencil, page: shown.block.page, quads: shown.count };
  }

  prepare(frame: Frame): void {
    if (!this.#shown.size) return;
    const { store } = this.#renderer;
    const isDrawn = drawTest(store, frame.view);
    const drawn = [...this.#shown].filter(([row, { solid }]) => solid && isDrawn(row));
    frame.drawCalls += drawn.length;
    const draw = (pass: GPURenderPassEncoder): void => {
      pass.setPipeline(this.#pipeline(frame.samples));
      for (const [row, { block, count }] of drawn) {
        pass.setBindGroup(1, this.#renderer.sources(block.page));
        pass.draw(count * 3, 1, 0, row);
      }
    };
    frame.steps.push({ order: UNPAINTED, depth: 'write', draw });
  }

  #pipeline(samples: number): GPURenderPipeline {
    const { gpu, clips, sourcesLayout } = this.#renderer;
    return gpu.once(`points ${samples} ${clips.active}`, (device) => {
      const code = pointsWgsl(clips.wgsl);
      return device.createRenderPipeline(
        describePipeline(this.#renderer, { label: 'points', code, layouts: [sourcesLayout], samples }),
      );
    });
  }
}

export const pointFeature: Feature = { painters: { points: Points } };
