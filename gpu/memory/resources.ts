import type { Gpu } from '../device.js';

type Owned = GPUBuffer | GPUTexture;

/** Everything that one renderer holds on the GPU, so that it can be counted and freed. */
export class Resources {
  readonly device: GPUDevice;
  bytes = 0;
  /** Bytes sent to buffers and textures so far. */
  uploaded = 0;
  /** Rises when anything is destroyed, which spoils recorded bundles. */
  epoch = 0;
  /** Those with something to send before the next frame is encoded. */
  readonly unsent = new Set<{ upload(): void }>();
  /** Bytes asked for by large blocks and by pictures, allocated yet or not. Rows can do without these when memory is short. */
  bulk = 0;
  /** Hears that the device had no memory for something, and whether that was bulk. Frames fail from then on. */
  onShortage?: (bulky: boolean) => void;
  readonly #sizes = new Map<Owned, number>();

  constructor(readonly gpu: Gpu) {
    this.device = gpu.device;
  }

  buffer(label: string, size: number, usage: GPUBufferUsageFlags): GPUBuffer {
    this.device.pushErrorScope('out-of-memory');
    return this.#own(this.device.createBuffer({ label, size, usage }), size);
  }

  texture(descriptor: GPUTextureDescriptor, bytesPerTexel = 4): GPUTexture {
    this.device.pushErrorScope('out-of-memory');
    const texture = this.device.createTexture(descriptor);
    const texels = texture.width * texture.height * texture.depthOrArrayLayers * texture.sampleCount;
    return this.#own(texture, Math.round(texels * bytesPerTexel * (texture.mipLevelCount > 1 ? 4 / 3 : 1)));
  }

  #own<T extends Owned>(owned: T, size: number): T {
    // It rejects only if the device has gone, which is heard of elsewhere.
    this.device.popErrorScope().then(
      (error) => error && this.onShortage?.(/^(heap|sheet)$/.test(owned.label)),
      () => {},
    );
    this.#sizes.set(owned, size);
    this.bytes += size;
    return owned;
  }

  release(owned: Owned | undefined): void {
    if (!owned) return;
    this.bytes -= this.#sizes.get(owned) ?? 0;
    this.#sizes.delete(owned);
    this.epoch++;
    owned.destroy();
  }

  /** Writes to a buffer at once. `at`, `from` and `count` are in words. */
  send(buffer: GPUBuffer, at: number, words: Uint32Array, from = 0, count = words.length): void {
    this.device.queue.writeBuffer(buffer, at * 4, words as Uint32Array<ArrayBuffer>, from, count);
    this.uploaded += count * 4;
  }

  upload(): void {
    for (const sender of this.unsent) sender.upload();
    this.unsent.clear();
  }

  destroy(): void {
    for (const owned of this.#sizes.keys()) this.release(owned);
    this.unsent.clear();
  }
}

/** A render target that follows the frame's size. */
export class Attachment {
  texture?: GPUTexture;
  #held?: GPUTextureView;
  readonly #resources: Resources;
  readonly #label: string;
  readonly #format: GPUTextureFormat;
  readonly #usage: number;

  constructor(
    resources: Resources,
    label: string,
    format: GPUTextureFormat,
    usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
  ) {
    this.#resources = resources;
    this.#label = label;
    this.#format = format;
    this.#usage = usage;
  }

  view(width: number, height: number, sampleCount: number): GPUTextureView {
    const { texture } = this;
    const label = this.#label;
    const format = this.#format;
    const usage = this.#usage;
    if (texture?.width !== width || texture.height !== height || texture.sampleCount !== sampleCount) {
      this.#resources.release(texture);
      this.texture = this.#resources.texture(
        { label, size: [width, height], format, usage, sampleCount },
        /^r8/.test(format) ? 1 : /16/.test(format) ? 8 : 4,
      );
      this.#held = this.texture.createView();
    }
    return this.#held!;
  }

  destroy(): void {
    this.#resources.release(this.texture);
    this.texture = this.#held = undefined;
  }
}
