import type { Gpu } from '../device.js';

type Owned = GPUBuffer | GPUTexture;

/** For the formats in use. */
export const bytesPerTexel = (format: GPUTextureFormat): number =>
  /^(r8|bc|etc|astc)/.test(format) ? 1 : /^(rgba16|rg32)/.test(format) ? 8 : 4;

/** Everything that one renderer holds on the GPU, so that it can be counted and freed. */
export class Resources {
  readonly device: GPUDevice;
  bytes = 0;
  /** Bytes sent to buffers and textures so far. */
  uploaded = 0;
  /** Rises when anything is destroyed, which invalidates recorded render bundles. */
  epoch = 0;
  /** Those with something to send before the next frame is encoded. */
  readonly unsent = new Set<{ upload(): void }>();
  /** Bytes asked for by large heap blocks and by images, allocated yet or not. Their rows are left out when memory is short. */
  contentBytes = 0;
  /** Hears that the device had no memory for something, and whether that was for content. Frames fail from then on. */
  onShortage?: (forContent: boolean) => void;
  /** Aborts when all is freed. */
  readonly lifetime = new AbortController();
  readonly #sizes = new Map<Owned, number>();

  constructor(readonly gpu: Gpu) {
    this.device = gpu.device;
  }

  buffer(label: string, size: number, usage: GPUBufferUsageFlags): GPUBuffer {
    this.device.pushErrorScope('out-of-memory');
    return this.#own(this.device.createBuffer({ label, size, usage }), size);
  }

  texture(descriptor: GPUTextureDescriptor): GPUTexture {
    this.device.pushErrorScope('out-of-memory');
    const texture = this.device.createTexture(descriptor);
    const texels = texture.width * texture.height * texture.depthOrArrayLayers * texture.sampleCount;
    return this.#own(texture, Math.round(texels * bytesPerTexel(texture.format) * (texture.mipLevelCount > 1 ? 4 / 3 : 1)));
  }

  #own<T extends Owned>(owned: T, size: number): T {
    // It rejects only if the device has gone, which is heard of elsewhere.
    this.device.popErrorScope().then(
      (error) => error && this.onShortage?.(/^(heap|images)$/.test(owned.label)),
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

  /** Encodes commands, and submits them at once. */
  submit(encode: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder();
    encode(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  upload(): void {
    for (const sender of this.unsent) sender.upload();
    this.unsent.clear();
  }

  destroy(): void {
    this.lifetime.abort();
    for (const owned of this.#sizes.keys()) this.release(owned);
    this.unsent.clear();
  }
}
