// A pattern in pixels depends on the view, so a compute pass measures its line on the screen before each frame.
import { cached } from '../../src/math/arrays.js';
import { commonWgsl } from '../common.wgsl.js';
import { type Frame, ORDER } from '../frame.js';
import { COMPUTE, type Layout, readEntry, SCENE_LAYOUT, WRITE_ENTRY } from '../layout.js';
import type { Block, Page } from '../memory/heap.js';
import { StagedBuffer } from '../memory/staged-buffer.js';
import { Subsystem } from '../painter.js';
import { field, spanWgsl } from './strip.wgsl.js';

/** One thread measures this many segments. */
export const POINTS_PER_RUN = 1024;
const WORKGROUP = 32;
const LAYOUT: Layout = [WRITE_ENTRY, readEntry(COMPUTE)];

const phasesWgsl = /* wgsl */ `
${commonWgsl}
@group(1) @binding(0) var<storage, read_write> heap: array<u32>;
// Their count; then for each a row, its line, the address of a pattern's period, and which run of it.
@group(1) @binding(1) var<storage> jobs: array<vec4u>;
fn heapVec3(at: u32) -> vec3f { return bitcast<vec3f>(vec3u(heap[at], heap[at + 1u], heap[at + 2u])); }
${spanWgsl}

// As in \`writePhases\`.
fn reduced(sum: f32, period: f32) -> f32 { return min(sum, period + sum % period); }

fn measure(index: u32, onlyTotal: bool) {
  if (index >= jobs[0].x) { return; }
  let job = jobs[index + 1u];
  let line = job.y;
  let period = bitcast<f32>(heap[job.z]);
  let phasesAt = heap[job.z + 1u];
  let points = ${field('points')};
  let first = job.w * ${POINTS_PER_RUN}u;
  var phase = 0.0;
  for (var run = 0u; run < job.w && !onlyTotal; run++) {
    phase = reduced(phase + bitcast<f32>(heap[phasesAt + points + run]), period);
  }
  if (job.w == 0u) { heap[phasesAt] = 0u; }
  let axes = rowAxes(job.x);
  let origin = rowOrigin(job.x);
  var start = linePoint(line, i32(first));
  var a = toClip(axes * start + origin);
  for (var point = first + 1u; point < min(first + ${POINTS_PER_RUN + 1}u, points); point++) {
    let end = linePoint(line, i32(point));
    let b = toClip(axes * end + origin);
    let span = spanOf(a, b, WHOLE);
    let shown = span.t.x < span.t.y && !isGap(start) && !isGap(end);
    phase = reduced(phase + select(0.0, distance(span.a.xy, span.b.xy) / frame.ratio, shown), period);
    heap[phasesAt + point] = bitcast<u32>(phase);
    a = b;
    start = end;
  }
  if (onlyTotal) { heap[phasesAt + points + job.w] = bitcast<u32>(phase); }
}

@compute @workgroup_size(${WORKGROUP}) fn total(@builtin(global_invocation_id) id: vec3u) { measure(id.x, true); }
@compute @workgroup_size(${WORKGROUP}) fn spread(@builtin(global_invocation_id) id: vec3u) { measure(id.x, false); }
`;

interface Measured {
  readonly block: Block;
  readonly segments: number;
  /** Where the periods of its pixel patterns are in its header. */
  readonly fields: readonly number[];
}

export class Phases extends Subsystem {
  readonly #lines = new Map<number, Measured>();
  readonly #pages = new Map<Page, StagedBuffer>();
  #entryPoints: string[] = [];
  #stale = false;

  set(row: number, measured: Measured): void {
    const old = this.#lines.get(row);
    this.#stale ||=
      old?.block !== measured.block || old.segments !== measured.segments || `${old.fields}` !== `${measured.fields}`;
    this.#lines.set(row, measured);
  }

  delete(row: number): void {
    if (this.#lines.delete(row)) this.#stale = true;
  }

  #listJobs(): void {
    const lists = new Map<Page, number[]>();
    this.#entryPoints = ['spread'];
    this.#lines.forEach(({ block: { page, address }, segments, fields }, row) => {
      const list = cached(lists, page, () => [0, 0, 0, 0]);
      if (segments > POINTS_PER_RUN) this.#entryPoints = ['total', 'spread'];
      for (let run = 0; run * POINTS_PER_RUN < segments; run++) {
        for (const at of fields) list.push(row, address, address + at, run);
      }
      list[0] = list.length / 4 - 1;
    });
    for (const [page, jobs] of this.#pages) if (!lists.has(page) && this.#pages.delete(page)) jobs.destroy();
    lists.forEach((list, page) => cached(this.#pages, page, () => this.createBuffer('phase jobs')).updateAll(0, list));
    this.#stale = false;
  }

  prepare(frame: Frame): void {
    if (this.#stale) this.#listJobs();
    if (!this.#lines.size) return;
    const spec = { label: 'patterns in pixels', code: phasesWgsl, layouts: [SCENE_LAYOUT, LAYOUT] };
    const kernels = this.#entryPoints.flatMap((compute) => frame.compile({ ...spec, compute }) ?? []);
    frame.encode(ORDER.cull, (encoder) => {
      const pass = encoder.beginComputePass({ label: 'phases' });
      pass.setBindGroup(0, frame.sceneGroup());
      for (const kernel of kernels) {
        pass.setPipeline(kernel);
        this.#pages.forEach((jobs, page) => {
          pass.setBindGroup(1, this.scene.gpu.bindGroup(LAYOUT, page, jobs));
          pass.dispatchWorkgroups(Math.ceil(jobs.u32[0] / WORKGROUP));
        });
      }
      pass.end();
    });
  }
}
