// A compute pass turns copies' values into their colours, so that drawing them costs what any colours do.
import { cached } from '../../src/math/arrays.js';
import { colorLookupWgsl } from '../colormaps/colormaps.wgsl.js';
import { type Frame, ORDER } from '../frame.js';
import { COLORMAPS_ENTRY, COMPUTE, type Layout, readEntry, WRITE_ENTRY } from '../layout.js';
import type { Page } from '../memory/heap.js';
import type { StagedBuffer } from '../memory/staged-buffer.js';
import { type Pass, Subsystem } from '../painter.js';

const WORKGROUP = 64;
/** One workgroup colours this many copies. */
const COPIES_PER_JOB = 4096;
/** WebGPU's default limit on a dispatch along one axis. */
const MAX_WORKGROUPS = 65_535;
const LAYOUT: Layout = [WRITE_ENTRY, COLORMAPS_ENTRY, readEntry(COMPUTE)];

/** In place of the value of a copy that is missing. */
export const MISSING = -1e36;

const code = /* wgsl */ `
@group(0) @binding(0) var<storage, read_write> heap: array<u32>;
@group(0) @binding(1) var colormaps: texture_2d<u32>;
// Their count; then for each a row, the addresses of its values and its colours, and how many those are.
@group(0) @binding(2) var<storage> jobs: array<vec4u>;
${colorLookupWgsl}

@compute @workgroup_size(${WORKGROUP}) fn color(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  for (var index = group.x; index < jobs[0].x; index += ${MAX_WORKGROUPS}u) {
    let job = jobs[index + 1u];
    for (var at = thread; at < job.w; at += ${WORKGROUP}u) {
      let offset = bitcast<f32>(heap[job.y + at]);
      heap[job.z + at] = select(pack4x8unorm(mappedColor(job.x, offset)), 0u, offset < ${MISSING / 2});
    }
  }
}
`;

export interface ValuedCopies {
  readonly row: number;
  readonly page: Page;
  readonly valuesAt: number;
  readonly colorsAt: number;
  readonly count: number;
}

export class CopyColors extends Subsystem implements Pass {
  static readonly id = 'CopyColors';
  readonly #sets = new Map<object, ValuedCopies>();
  /** `colored` is what the page was last coloured from. An upload of it may bring back old colours. */
  readonly #pages = new Map<Page, { jobs: StagedBuffer; colored?: string }>();
  #stale = false;

  /** Call it when a block's values have been written, and without `copies` when it is freed. */
  set(block: object, copies?: ValuedCopies): void {
    if (copies) this.#sets.set(block, copies);
    if (copies || this.#sets.delete(block)) this.#stale = true;
  }

  #listJobs(): void {
    const lists = new Map<Page, number[]>();
    this.#sets.forEach(({ row, page, valuesAt, colorsAt, count }) => {
      const list = cached(lists, page, () => [0, 0, 0, 0]);
      for (let at = 0; at < count; at += COPIES_PER_JOB)
        list.push(row, valuesAt + at, colorsAt + at, Math.min(count - at, COPIES_PER_JOB));
      list[0] = list.length / 4 - 1;
    });
    for (const [page, { jobs }] of this.#pages) if (!lists.has(page) && this.#pages.delete(page)) jobs.destroy();
    lists.forEach((list, page) => {
      const state = cached(this.#pages, page, () => ({ jobs: this.createBuffer('colour jobs'), colored: undefined }));
      state.jobs.updateAll(0, list);
      state.colored = undefined;
    });
    this.#stale = false;
  }

  prepare(frame: Frame): void {
    if (this.#stale) this.#listJobs();
    const pipeline =
      this.#sets.size && frame.compile({ label: 'values of instances', code, layouts: [LAYOUT], compute: 'color' });
    const { gpu, colormaps } = this.scene;
    if (!pipeline || !colormaps) return;
    const { table } = colormaps;
    frame.encode(ORDER.simulate, (encoder) => {
      for (const [page, state] of this.#pages) {
        const inputs = `${page.uploads} ${table.uploads}`;
        if (state.colored === inputs) continue;
        state.colored = inputs;
        const pass = encoder.beginComputePass({ label: 'values of instances' });
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, gpu.bindGroup(LAYOUT, page, table, state.jobs));
        pass.dispatchWorkgroups(Math.min(state.jobs.u32[0], MAX_WORKGROUPS));
        pass.end();
      }
    });
  }
}
