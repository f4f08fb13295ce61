/** A whole buffer, the first bytes of one, a texture or a sampler. */
export type Bound = GPUBuffer | GPUBufferBinding | GPUTextureView | GPUSampler;

const identity = (bound: Bound): unknown => ('buffer' in bound ? bound.buffer : bound);

/** A bind group that is made again only when one of its resources has been replaced. */
export class Bindings {
  #bound: Bound[] = [];
  #layout?: GPUBindGroupLayout;
  #group!: GPUBindGroup;
  readonly #device: GPUDevice;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  of(layout: GPUBindGroupLayout, ...bound: Bound[]): GPUBindGroup {
    const same = (item: Bound, at: number): boolean => item === this.#bound[at] || identity(item) === identity(this.#bound[at]);
    if (layout === this.#layout && bound.every(same)) return this.#group;
    this.#layout = layout;
    this.#bound = bound;
    const entries = bound.map((item, binding) => ({ binding, resource: item instanceof GPUBuffer ? { buffer: item } : item }));
    return (this.#group = this.#device.createBindGroup({ label: layout.label, layout, entries }));
  }
}

export const VERTEX = 1;
export const FRAGMENT = 2;
export const COMPUTE = 4;

type Entry = Omit<GPUBindGroupLayoutEntry, 'binding'>;
export const uniformEntry = (visibility: number): Entry => ({ visibility, buffer: {} });
export const readEntry = (visibility: number): Entry => ({ visibility, buffer: { type: 'read-only-storage' } });
export const writeEntry = (): Entry => ({ visibility: COMPUTE, buffer: { type: 'storage' } });
export const SHEET_ENTRY: Entry = { visibility: FRAGMENT, texture: { viewDimension: '2d-array' } };
export const SAMPLER_ENTRY: Entry = { visibility: FRAGMENT, sampler: {} };
