// A kind of particle is the simulation with a page's WGSL in it, or with none.
import type { Gpu } from '../device.js';
import { Bindings, COMPUTE, readEntry, writeEntry } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import type { Resources } from '../memory/resources.js';
import { GROUP, JOB } from './layout.js';
import { findFunction, GROUPS_ACROSS, simulateWgsl } from './simulate.wgsl.js';

const SIGNATURES = { spawn: 'fn spawn(p: ptr<function, Particle>)', update: 'fn update(p: ptr<function, Particle>, dt: f32)' };

const layoutOf = (gpu: Gpu): GPUBindGroupLayout =>
  gpu.layout('particles', () => [readEntry(COMPUTE), readEntry(COMPUTE), writeEntry(), writeEntry()]);

function describe(gpu: Gpu, source: string): GPUComputePipelineDescriptor {
  const module = gpu.device.createShaderModule({ label: 'particles', code: simulateWgsl(source) });
  const layout = gpu.device.createPipelineLayout({ bindGroupLayouts: [layoutOf(gpu)] });
  return { label: 'particles', layout, compute: { module, entryPoint: 'd3_simulate' } };
}

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** What is wrong with a page's WGSL, by the lines of its own text; undefined if it compiles. */
export async function findMistake(gpu: Gpu, source: string): Promise<string | undefined> {
  const { device } = gpu;
  device.pushErrorScope('validation');
  const descriptor = describe(gpu, source);
  const [{ messages }] = await Promise.all([descriptor.compute.module.getCompilationInfo(), device.popErrorScope()]);
  const error = messages.find(({ type }) => type === 'error');
  const defined = Object.entries(SIGNATURES).filter(([name]) => findFunction(source, name) >= 0);
  if (!error) {
    if (!defined.length) return `WGSL: expected ${Object.values(SIGNATURES).join(' or ')}`;
    return device.createComputePipelineAsync(descriptor).then(
      () => undefined,
      ({ message }) => `WGSL: ${message}`,
    );
  }
  const code = simulateWgsl(source);
  const line = error.lineNum - lineAt(code, code.length - source.length) + 1;
  if (line > 0) return `WGSL line ${line}: ${error.message.trim()}`;
  // The library's call is where a wrong signature shows.
  const called = defined.find(([name]) => code.split('\n')[error.lineNum - 1]?.includes(`${name}(&p`));
  if (!called) return `WGSL: ${error.message}`;
  return `WGSL line ${lineAt(source, findFunction(source, called[0]))}: expected ${called[1]}: ${error.message}`;
}

/** One dispatch serves every emitter of a kind. */
export class Kind {
  readonly jobs: Mirror;
  readonly #pipeline: GPUComputePipeline;
  readonly #bindings: Bindings;
  #count = 0;
  #groups = 0;
  readonly #resources: Resources;

  constructor(
    resources: Resources,
    readonly source: string,
  ) {
    this.#resources = resources;
    const { gpu, device } = resources;
    const make = (): GPUComputePipeline => device.createComputePipeline(describe(gpu, source));
    // A page that edits its kind live makes many, so those are not kept with the device.
    this.#pipeline = source ? make() : gpu.once('particles', make);
    this.jobs = new Mirror(resources, 'particle jobs', JOB.words * 3);
    this.#bindings = new Bindings(device);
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
    pass.setPipeline(this.#pipeline);
    pass.setBindGroup(0, this.#bindings.of(layoutOf(this.#resources.gpu), this.jobs.buffer, ...buffers));
    pass.dispatchWorkgroups(Math.min(this.#groups, GROUPS_ACROSS), Math.ceil(this.#groups / GROUPS_ACROSS));
    this.#count = this.#groups = 0;
  }
}
