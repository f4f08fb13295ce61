// One device serves every scene on the page. When it is lost, the next request makes another.
import { cached } from '../src/math/arrays.js';

export class Gpu {
  readonly format = navigator.gpu.getPreferredCanvasFormat();
  /** Dispatches `lost`. Unlike the device's promise, it lets a removed scene stop listening. */
  readonly events = new EventTarget();
  readonly #made = new Map<string, unknown>();

  constructor(readonly device: GPUDevice) {}

  /** Pipelines, layouts and samplers, made once for the device. */
  once<T>(key: string, make: (device: GPUDevice) => T): T {
    return cached(this.#made, key, () => make(this.device)) as T;
  }

  shader(code: string, label: string): GPUShaderModule {
    return this.once(code, (device) => device.createShaderModule({ code, label }));
  }

  /** Bindings are numbered in order. */
  layout(label: string, entries: () => Omit<GPUBindGroupLayoutEntry, 'binding'>[]): GPUBindGroupLayout {
    return this.once(`layout ${label}`, (device) =>
      device.createBindGroupLayout({ label, entries: entries().map((entry, binding) => ({ ...entry, binding })) }),
    );
  }
}

/** Past this many losses within that time, a new device would only be lost again, and might take the whole browser's with it. */
const MOST_LOSSES = 5;
const LOSS_MEMORY_MS = 60_000;
let lossTimes: number[] = [];

async function request(): Promise<Gpu> {
  if (!navigator.gpu) {
    throw new Error(
      globalThis.isSecureContext ? 'This browser does not have WebGPU.' : 'WebGPU needs a secure page: HTTPS or localhost.',
    );
  }
  lossTimes = lossTimes.filter((time) => performance.now() - time < LOSS_MEMORY_MS);
  if (lossTimes.length > MOST_LOSSES) throw new Error('The graphics device keeps being lost.');
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error('WebGPU found no usable graphics adapter.');
  return new Gpu(await adapter.requestDevice({ label: 'd3-scene' }));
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
      lossTimes.push(performance.now());
      forget();
      gpu.events.dispatchEvent(new Event('lost'));
      await drain(gpu.device);
    }, forget);
  }
  return current;
}
