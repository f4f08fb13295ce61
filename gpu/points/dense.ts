// Draws dense clouds through grids of cells, at a cost that hardly depends on their points' size or number. See dense.wgsl.ts.
import { type Frame, ORDER } from '../frame.js';
import { COMPUTE, dynamicEntry, type Layout, readEntry, SCENE_LAYOUT, uniformEntry, WRITE_ENTRY } from '../layout.js';
import { ScratchBuffer } from '../memory/scratch-buffer.js';
import { Subsystem } from '../painter.js';
import { program } from '../program.js';
import { gatherWgsl, GRID, JOB, JOB_STRIDE, NEARNESS_STEPS, SWEEP_STRIDE, sweepWgsl } from './dense.wgsl.js';
import { POINTS_PER_THREAD, widePointsWgsl, WORKGROUP } from './dense.wgsl.js';
import { type Cloud, type Grid, gridsOver, isFlat } from './grids.js';
import type { PointPart } from './pages.js';
import { pointsWgsl, SUBPIXELS } from './points.wgsl.js';

const label = 'dense points';
const LAYOUT: Layout = [
  readEntry(COMPUTE),
  dynamicEntry(COMPUTE, JOB.words * 4),
  uniformEntry(COMPUTE),
  ...Array<typeof WRITE_ENTRY>(4).fill(WRITE_ENTRY),
];
const DRAW_WORDS = 4;
const SWEEPS = [0, 1];

type Job = PointPart & { readonly hasWide: boolean };

class GridPainter extends Subsystem {
  readonly #uniform = this.createBuffer('point grid', GRID.words, GPUBufferUsage.UNIFORM);
  readonly #jobs = this.createBuffer('point jobs', JOB_STRIDE, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE);
  readonly #keys = new ScratchBuffer(this.scene.resources, 'point keys', GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST);
  readonly #colors = new ScratchBuffer(this.scene.resources, 'point colours', GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST);
  /** For each job, an indirect draw of the points that are too wide for the grid; and their lists. */
  readonly #draws = this.createBuffer('wide draws', DRAW_WORDS, GPUBufferUsage.STORAGE | GPUBufferUsage.INDIRECT);
  readonly #wide = new ScratchBuffer(this.scene.resources, 'wide points');

  #writeGrid(grid: Grid): void {
    const { left, top, right, bottom, near, far, cell, margin, columns, rows, points } = grid;
    GRID.write(this.#uniform, 0, {
      sides: [left, top, right, bottom],
      origin: [(margin - left) / cell, (margin - top) / cell],
      size: [columns, rows],
      perPixel: 1 / cell,
      subpixels: cell * SUBPIXELS,
      columns,
      far,
      step: isFlat(grid) ? 1e30 : (far - near) / NEARNESS_STEPS,
      perPoint: isFlat(grid) ? Math.min(NEARNESS_STEPS / points, 1) : 0,
      unit: grid.unit / cell,
      least: grid.least / cell,
      most: Math.min(grid.most / cell, 1e30),
      widest: grid.widest / cell,
      reach: grid.reach / cell,
    });
  }

  #writeJobs({ clouds, wide }: Grid): Job[] {
    const jobs: Job[] = [];
    let [number, wideAt] = [0, 0];
    for (const cloud of clouds) {
      const hasWide = wide.includes(cloud);
      let index = 0;
      for (const { page, quads: count } of cloud.parts) {
        const job = jobs.push({ page, quads: count, hasWide }) - 1;
        const fields = { row: cloud.row, index, count, number, job, wideAt };
        for (const paints of SWEEPS) JOB.write(this.#jobs, job * JOB_STRIDE + paints * SWEEP_STRIDE, { ...fields, paints });
        this.#draws.updateAll(job * DRAW_WORDS, [0, 1, wideAt * 3, 0]);
        index += count;
        number += count;
        if (hasWide) wideAt += count;
      }
    }
    // The GPU's counts go back to 0.
    this.#draws.touch(0, jobs.length * DRAW_WORDS);
    this.#wide.reserve(wideAt);
    return jobs;
  }

  /** Returns false if a pipeline is lacking. */
  paint(frame: Frame, grid: Grid): boolean {
    const { gpu, clips } = this.scene;
    const [{ features, order }] = grid.clouds;
    const grows = grid.unit > 0;
    const code = sweepWgsl(features, grows, clips.wgsl);
    const kernel = frame.compile({ label, code, layouts: [SCENE_LAYOUT, LAYOUT], compute: 'sweep' });
    const bindings = {
      'var<uniform> grid: Grid': this.#uniform,
      'var<storage> keys: array<u32>': this.#keys,
      'var<storage> colors: array<u32>': this.#colors,
    };
    const gather = program(frame, {
      label,
      wgsl: gatherWgsl(features, grows, grid.span, grid.cell),
      bindings,
      topology: 'triangle-strip',
    });
    const vertexBindings = { 'var<storage> wide: array<u32>': this.#wide, 'var<storage> jobs: array<u32>': this.#jobs };
    const useWide = grid.wide.length
      ? program(frame, { label, wgsl: pointsWgsl(features, widePointsWgsl), vertexBindings })
      : null;
    if (!kernel || !gather || useWide === undefined) return false;

    this.#writeGrid(grid);
    const jobs = this.#writeJobs(grid);
    const cells = grid.columns * grid.rows;
    const cleared = [this.#keys.reserve(cells), this.#colors.reserve(cells)];
    frame.encode(ORDER.cull, (encoder) => {
      for (const buffer of cleared) encoder.clearBuffer(buffer, 0, cells * 4);
      const pass = encoder.beginComputePass({ label });
      pass.setBindGroup(0, frame.sceneGroup());
      pass.setPipeline(kernel);
      for (const sweep of SWEEPS) {
        jobs.forEach(({ page, quads }, job) => {
          const group = gpu.bindGroup(LAYOUT, page, this.#jobs, this.#uniform, ...cleared, this.#draws, this.#wide);
          pass.setBindGroup(1, group, [(job * JOB_STRIDE + sweep * SWEEP_STRIDE) * 4]);
          pass.dispatchWorkgroups(Math.ceil(quads / (WORKGROUP * POINTS_PER_THREAD)));
        });
      }
      pass.end();
    });
    frame.draw(order, (pass) => {
      jobs.forEach(({ page, hasWide }, job) => {
        if (!hasWide) return;
        useWide!(pass, page);
        pass.drawIndirect(this.#draws.buffer, job * DRAW_WORDS * 4);
        frame.drawCalls++;
      });
      gather(pass);
      pass.draw(4);
      frame.drawCalls++;
    });
    return true;
  }

  destroy(): void {
    for (const buffer of [this.#uniform, this.#jobs, this.#keys, this.#colors, this.#draws, this.#wide]) buffer.destroy();
  }
}

class GridPainters {
  readonly all: GridPainter[] = [];

  /** Frees all but the first `count`. */
  destroy(count = 0): void {
    for (const painter of this.all.splice(count)) painter.destroy();
  }
}

/** Draws those of the clouds that are dense, and returns the others. */
export function drawDense(frame: Frame, clouds: readonly Cloud[]): readonly Cloud[] {
  const painters = frame.viewport.state(GridPainters, () => new GridPainters());
  const grids = gridsOver(frame, clouds);
  painters.destroy(grids.length);
  const drawn = new Set<number>();
  grids.forEach((grid, at) => {
    // Only a refusal calls for triangles: while a pipeline compiles, the frame is not drawn.
    if ((painters.all[at] ??= new GridPainter(frame.scene)).paint(frame, grid) || frame.compiling.length)
      for (const { row } of grid.clouds) drawn.add(row);
  });
  return clouds.filter(({ row }) => !drawn.has(row));
}
