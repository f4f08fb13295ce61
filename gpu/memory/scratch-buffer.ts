import type { Resources } from './resources.js';

/** A buffer that only the GPU writes. */
export class ScratchBuffer {
  #buffer?: GPUBuffer;

  constructor(
    readonly resources: Resources,
    readonly label: string,
    readonly usage = GPUBufferUsage.STORAGE,
  ) {}

  get buffer(): GPUBuffer {
    return this.#buffer ?? this.reserve(0);
  }

  /** Growing loses the contents. */
  reserve(words: number): GPUBuffer {
    if (this.#buffer && this.#buffer.size >= words * 4) return this.#buffer;
    this.resources.release(this.#buffer);
    return (this.#buffer = this.resources.buffer(this.label, Math.max(256, Math.ceil(words * 1.25) * 4), this.usage));
  }

  destroy(): void {
    this.resources.release(this.#buffer);
    this.#buffer = undefined;
  }
}
