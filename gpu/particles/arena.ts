// All of a scene's particles lie in one buffer, each emitter's in a ring buffer, so that they share dispatches and draws.
import type { Timeline } from '../../src/particles/timeline.js';
import type { Resources } from '../memory/resources.js';
import { SPRITE, STORED } from './layout.js';

/** One storage binding of 128 MB holds a little more. */
export const MAX_IN_SCENE = 1_600_000;
const BYTES = STORED.words * 4;
/** A ring this small is kept even while it is empty. */
const SMALL_RING = 4096;

export class RingBuffer {
  base = 0;
  capacity = 0;
  /** The least that it needs, and the capacity that it is to have after the next `fit`. */
  needed = 0;
  wanted = 0;
  /** What the timeline's `gone` was when the oldest particle lay at `base`. */
  start = 0;

  constructor(readonly timeline: Timeline) {}

  /** Where the nth oldest particle lies, from `base`. */
  slotOf(nth: number): number {
    return (this.timeline.gone - this.start + nth) % this.capacity;
  }
}

export class Arena {
  stored?: GPUBuffer;
  sprites!: GPUBuffer;
  readonly #rings = new Set<RingBuffer>();
  #size = 0;
  #end = 0;
  #wanted = 0;
  /** The rings have given up their spare room since the last `fit`, which is worth doing only once. */
  #squeezed = false;

  constructor(readonly resources: Resources) {
    this.#repack();
  }

  /** Asks for room for `count`, which will never be more than `most`. False if the scene has too little left. */
  reserve(ring: RingBuffer, count: number, most: number): boolean {
    const { wanted } = ring;
    ring.needed = count;
    if (count <= wanted && wanted <= Math.max(count * 4, SMALL_RING)) return true;
    if (count - wanted > MAX_IN_SCENE - this.#wanted && !this.#squeezed) {
      this.#squeezed = true;
      for (const other of this.#rings) if (other !== ring) this.#want(other, other.needed);
    }
    const left = MAX_IN_SCENE - this.#wanted + wanted;
    if (count > left) return false;
    this.#want(ring, wanted ? Math.min(Math.ceil(count * 1.5), most, Math.ceil((count + left) / 2)) : count);
    this.#rings.add(ring);
    return true;
  }

  #want(ring: RingBuffer, capacity: number): void {
    this.#wanted += capacity - ring.wanted;
    ring.wanted = capacity;
  }

  delete(ring: RingBuffer): void {
    this.#rings.delete(ring);
    this.#want(ring, 0);
    if (!this.#wanted && this.#size) this.#repack();
  }

  /** Gives every ring what it has asked for. True if the buffers were replaced, which loses the sprites. */
  fit(): boolean {
    this.#squeezed = false;
    let repacks = this.#size > Math.max(this.#wanted * 3, SMALL_RING);
    for (const ring of this.#rings) {
      if (ring.wanted === ring.capacity) continue;
      if (ring.capacity || this.#end + ring.wanted > this.#size) repacks = true;
      else this.#append(ring);
    }
    if (repacks) this.#repack();
    return repacks;
  }

  #append(ring: RingBuffer): void {
    ring.base = this.#end;
    ring.start = ring.timeline.gone;
    this.#end += ring.capacity = ring.wanted;
  }

  #repack(): void {
    const { stored: old, resources } = this;
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    // Room to spare lets further emitters come without a copy.
    const size = (this.#size = Math.min(this.#wanted + Math.min(this.#wanted >> 1, 65_536), MAX_IN_SCENE));
    resources.release(this.sprites);
    this.stored = size ? resources.buffer('particles', size * BYTES, STORAGE | COPY_SRC | COPY_DST) : undefined;
    this.sprites = resources.buffer('sprites', (size || 1) * SPRITE.words * 4, STORAGE);
    this.#end = 0;
    resources.submit((encoder) => {
      const copy = (from: number, to: number, count: number): void => {
        if (count) encoder.copyBufferToBuffer(old!, from * BYTES, this.stored!, to * BYTES, count * BYTES);
      };
      for (const ring of this.#rings) {
        const kept = ring.capacity && ring.timeline.live - ring.timeline.fresh;
        const oldest = kept && ring.slotOf(0);
        const beforeWrap = Math.min(kept, ring.capacity - oldest);
        copy(ring.base + oldest, this.#end, beforeWrap);
        copy(ring.base, this.#end + beforeWrap, kept - beforeWrap);
        this.#append(ring);
      }
    });
    resources.release(old);
  }
}
