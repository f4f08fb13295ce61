// A kernel is the simulation with a page's WGSL in it, or with none.
import type { Gpu } from '../device.js';
import type { Frame } from '../frame.js';
import { COMPUTE, type Layout, readEntry, WRITE_ENTRY } from '../layout.js';
import type { Resources } from '../memory/resources.js';
import { StagedBuffer } from '../memory/staged-buffer.js';
import { findWgslError } from '../page-wgsl.js';
import type { ComputeSpec } from '../pipelines.js';
import { GROUP, JOB } from './layout.js';
import { findFunction, GROUPS_ACROSS, simulateWgsl } from './simulate.wgsl.js';

const SIGNATURES = { spawn: 'fn spawn(p: ptr<function, Particle>)', update: 'fn update(p: ptr<function, Particle>, dt: f32)' };

const LAYOUT: Layout = [readEntry(COMPUTE), readEntry(COMPUTE), WRITE_ENTRY, WRITE_ENTRY];

function specOf(source: string): ComputeSpec {
  return { label: 'particles', code: simulateWgsl(source), layouts: [LAYOUT], compute: 'd3_simulate' };
}

export const findMistake = (gpu: Gpu, source: string): Promise<string | undefined> =>
  findWgslError(
    gpu,
    specOf(source),
    source,
    Object.entries(SIGNATURES).map(([name, signature]) => ({
      signature,
      offset: findFunction(source, name),
      call: `${name}(&p`,
    })),
  );

/** One dispatch serves every emitter that has its source. */
export class Kernel {
  readonly jobs: StagedBuffer;
  readonly #spec: ComputeSpec;
  #pipeline?: GPUComputePipeline;
  #count = 0;
  #groups = 0;

  constructor(
    readonly resources: Resources,
    readonly source: string,
  ) {
    this.#spec = specOf(source);
    this.jobs = new StagedBuffer(resources, 'particle jobs', JOB.words * 3);
  }

  /** Whether it can be dispatched in this frame. */
  isReady(frame: Frame): boolean {
    return !!(this.#pipeline ??= frame.compile(this.#spec));
  }

  destroy(): void {
    this.jobs.destroy();
    if (this.source) this.resources.gpu.pipelines.forget(this.#spec.code);
  }

  /** Returns where in `jobs` the rest of it is to be written. */
  addJob(particles: number): number {
    const { jobs } = this;
    const at = ++this.#count * JOB.words;
    jobs.reserve(at + JOB.words);
    jobs.touch(0, at + JOB.words);
    jobs.u32[JOB.at.count] = this.#count;
    jobs.u32[at + JOB.at.count] = particles;
    jobs.u32[at + JOB.at.firstGroup] = this.#groups;
    this.#groups += Math.ceil(particles / GROUP);
    return at;
  }

  /** Runs the jobs added so far, and forgets them. */
  dispatch(pass: GPUComputePassEncoder, ...buffers: GPUBuffer[]): void {
    if (!this.#count) return;
    pass.setPipeline(this.#pipeline!);
    pass.setBindGroup(0, this.resources.gpu.bindGroup(LAYOUT, this.jobs, ...buffers));
    pass.dispatchWorkgroups(Math.min(this.#groups, GROUPS_ACROSS), Math.ceil(this.#groups / GROUPS_ACROSS));
    this.#count = this.#groups = 0;
  }
}
