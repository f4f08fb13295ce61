// One device serves every scene on the page. When it is lost, the next request makes another.
import type { Bindable, Layout } from './layout.js';
import { memoize } from './memoize.js';
import { PipelineCache } from './pipelines.js';

const jsonOf = memoize((layout: Layout) => JSON.stringify(layout));

const resourceOf = (bindable: Bindable): GPUBuffer | GPUTextureView | GPUSampler =>
  'buffer' in bindable ? bindable.buffer : 'view' in bindable ? bindable.view : bindable;

/** A device, and its immutable objects, each made once. */
export class Gpu {
  readonly format = navigator.gpu.getPreferredCanvasFormat();
  /** Dispatches `lost`. Unlike the device's promise, it lets a removed scene stop listening. */
  readonly events = new EventTarget();
  readonly pipelines: PipelineCache;

  readonly #sampler = memoize((json: string) => this.device.createSampler(JSON.parse(json)));

  readonly #layout = memoize((json: string) => {
    const entries = JSON.parse(json).map((entry: object, binding: number) => ({ ...entry, binding }));
    return this.device.createBindGroupLayout({ entries });
  });

  readonly #bindGroup = memoize((json: string, ...resources: ReturnType<typeof resourceOf>[]) => {
    const layout: Layout = JSON.parse(json);
    const entries = resources.map((resource, binding) => ({
      binding,
      resource: resource instanceof GPUBuffer ? { buffer: resource, size: layout[binding].buffer!.minBindingSize } : resource,
    }));
    return this.device.createBindGroup({ layout: this.#layout(json), entries });
  });

  constructor(readonly device: GPUDevice) {
    this.pipelines = new PipelineCache(device, (layout) => this.#layout(jsonOf(layout)));
  }

  sampler(descriptor: GPUSamplerDescriptor): GPUSampler {
    return this.#sampler(JSON.stringify(descriptor));
  }

  /** Call it while encoding, when buffers and textures are final. */
  bindGroup(layout: Layout, ...bindables: Bindable[]): GPUBindGroup {
    return this.#bindGroup(jsonOf(layout), ...bindables.map(resourceOf));
  }
}

/** Past this many losses within that time, a new device would only be lost again, and might take the whole browser's with it. */
const MAX_LOSSES = 5;
const LOSS_MEMORY_MS = 60_000;

export function lossCounter() {
  const times: number[] = [];
  return {
    add: (): unknown => times.push(performance.now()),
    check(): void {
      if (performance.now() - times.at(-MAX_LOSSES - 1)! < LOSS_MEMORY_MS)
        throw new Error('The graphics device keeps being lost.');
    },
  };
}

const losses = lossCounter();

async function request(): Promise<Gpu> {
  if (!navigator.gpu && !globalThis.isSecureContext) throw new Error('WebGPU needs a secure page: HTTPS or localhost.');
  if (!navigator.gpu) throw new Error('This browser does not have WebGPU.');
  losses.check();
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('WebGPU found no usable graphics adapter.');
  const requiredFeatures = [...adapter.features].filter((name) => /^texture-compression-\w+$/.test(name)) as GPUFeatureName[];
  return new Gpu(await adapter.requestDevice({ label: 'd3-scene', requiredFeatures }));
}

let current: Promise<Gpu> | undefined;

/** Chromium's page deadlocks if it collects a device's queue while a submit is unanswered, so a lost device is held until then. */
const draining = new Set<GPUQueue>();

async function drain({ queue }: GPUDevice): Promise<void> {
  draining.add(queue);
  await Promise.allSettled([queue.onSubmittedWorkDone()]);
  draining.delete(queue);
}

/** Rejects with a message for the user where WebGPU cannot be had. */
export function acquireGpu(): Promise<Gpu> {
  if (!current) {
    const forget = (): void => (current = undefined);
    current = request();
    current.then(async (gpu) => {
      await gpu.device.lost;
      losses.add();
      forget();
      gpu.events.dispatchEvent(new Event('lost'));
      await drain(gpu.device);
    }, forget);
  }
  return current;
}
