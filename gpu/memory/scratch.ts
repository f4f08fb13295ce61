import type { Resources } from './resources.js';

/** A buffer that only the GPU writes, replaced by a larger, blank one when needed. */
export class Scratch {
  #held?: GPUBuffer;
  readonly #resources: Resources;
  readonly #label: string;
  readonly #usage: number;

  constructor(resources: Resources, label: string, usage = GPUBufferUsage.STORAGE) {
    this.#resources = resources;
    this.#label = label;
    this.#usage = usage;
  }

  get buffer(): GPUBuffer {
    return this.#held ?? this.reserve(0);
  }

  reserve(words: number): GPUBuffer {
    if (this.#held && this.#held.size >= words * 4) return this.#held;
    this.#resources.release(this.#held);
    return (this.#held = this.#resources.buffer(this.#label, Math.max(256, Math.ceil(words * 1.25) * 4), this.#usage));
  }

  destroy(): void {
    this.#resources.release(this.#held);
    this.#held = undefined;
  }
}
