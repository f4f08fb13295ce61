// Paints point clouds: opaque ones with a draw each, the others through the translucent pass.
import { floatBits } from '../../src/math/arrays.js';
import { type PointCloud, pointSizeOf } from '../../src/models/points.js';
import { drawTest } from '../../src/scene/drawn.js';
import { alphaOf, WHITE } from '../../src/values/color.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import { type Frame, ORDER } from '../frame.js';
import type { Block, Heap } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import type { Silhouette } from '../outlines/silhouette.js';
import { type Feature, type Painter, Subsystem } from '../painter.js';
import { program } from '../program.js';
import { POINT_WORDS, pointsChunk, pointsSilhouette, pointsWgsl } from './points.wgsl.js';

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

export class Points extends Subsystem implements Painter<PointCloud> {
  readonly clouds = new Pool<PointCloud, Block>(
    (cloud) => upload(this.scene.heap, cloud),
    (block) => this.scene.heap.free(block),
  );
  readonly #shown = new Map<number, { cloud: PointCloud; block: Block; count: number; solid: boolean }>();

  set(row: number, cloud: PointCloud): void {
    const { store, rows } = this.scene;
    const [block, count] = [this.clouds.acquire(cloud), cloud.positions.length / 3];
    const size = pointSizeOf(store.style[row]);
    const alpha = amountOf(size) && store.opacity[row] * alphaOf(store.colorOf(row));
    this.remove(row);
    this.#shown.set(row, { cloud, block, count, solid: alpha === 1 });
    rows.setPainterData(row, block.address, floatBits(amountOf(size)), +inPixels(size));
    if (alpha > 0 && alpha < 1) this.scene.translucent.add(row, { chunk: pointsChunk, quads: count, page: block.page });
  }

  remove(row: number): void {
    const cloud = this.#shown.get(row)?.cloud;
    if (!cloud) return;
    this.clouds.release(cloud);
    this.#shown.delete(row);
    this.scene.translucent.delete(row);
  }

  silhouette(_: Frame, row: number): Silhouette | undefined {
    const shown = this.#shown.get(row);
    return shown && { shader: pointsSilhouette, page: shown.block.page, vertices: shown.count * 6 };
  }

  prepare(frame: Frame): void {
    const opaque = [...this.#shown].filter(([, { solid }]) => solid);
    const use = opaque.length && program(frame, { label: 'points', wgsl: pointsWgsl });
    if (!use) return;
    const isDrawn = drawTest(this.scene.store, frame.view);
    frame.draw(ORDER.noDecals, (pass) => {
      for (const [row, { block, count }] of opaque) {
        if (!isDrawn(row)) continue;
        use(pass, block.page);
        pass.draw(count * 3, 1, 0, row);
        frame.drawCalls++;
      }
    });
  }
}

export const pointFeature: Feature = { painters: { points: Points } };
