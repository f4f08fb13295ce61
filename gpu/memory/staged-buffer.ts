import { resized } from '../../src/math/arrays.js';
import type { Resources } from './resources.js';

/** WebGPU's default limit on one storage binding. */
export const MAX_WORDS = 2 ** 25;
/** One more call to the queue costs about as much as sending this many words. */
const WORDS_PER_CALL = 1024;

/** A buffer with a copy on the CPU. Write the copy and `touch` what changed; only that is sent. */
export class StagedBuffer {
  /** Three views of the copy, replaced when it is resized. */
  u32!: Uint32Array<ArrayBuffer>;
  i32!: Int32Array;
  f32!: Float32Array;
  /** It is written once, so the copy is dropped after it is sent. */
  disposable = false;
  /** How often it has been sent, for those who write the buffer on the GPU too. */
  uploads = 0;
  #buffer?: GPUBuffer;
  #ranges: number[] = [];

  constructor(
    readonly resources: Resources,
    readonly label: string,
    words = 64,
    readonly usage = GPUBufferUsage.STORAGE,
  ) {
    this.#adopt(new Uint32Array(words));
  }

  #adopt(words: Uint32Array<ArrayBuffer>): void {
    this.u32 = words;
    this.i32 = new Int32Array(words.buffer);
    this.f32 = new Float32Array(words.buffer);
  }

  /** Read it while encoding, not before: it is replaced when the copy is resized. */
  get buffer(): GPUBuffer {
    return (this.#buffer ??= this.resources.buffer(this.label, this.u32.byteLength, this.usage | GPUBufferUsage.COPY_DST));
  }

  reserve(words: number, limit = MAX_WORDS): void {
    const { length } = this.u32;
    if (words > length) this.resize(Math.max(words, Math.min(Math.ceil(length * 1.5), limit)));
  }

  resize(words: number): void {
    const kept = Math.min(words, this.u32.length);
    this.#adopt(resized(this.u32, words));
    this.destroy();
    this.touch(0, kept);
  }

  touch(start: number, words: number): void {
    const ranges = this.#ranges;
    const last = ranges.length - 2;
    const end = start + words;
    if (last >= 0 && start <= ranges[last + 1] && end >= ranges[last]) {
      if (start < ranges[last]) ranges[last] = start;
      if (end > ranges[last + 1]) ranges[last + 1] = end;
    } else if (ranges.push(start, end) === 2) this.resources.unsent.add(this);
  }

  /** Writes one word, and sends it only if it differs. */
  update(at: number, word: number): void {
    if (this.u32[at] === word) return;
    this.u32[at] = word;
    this.touch(at, 1);
  }

  /** The same for many, growing if need be. */
  updateAll(at: number, words: readonly number[]): void {
    this.reserve(at + words.length);
    for (let index = 0; index < words.length; index++) this.update(at + index, words[index]);
  }

  upload(): void {
    let ranges = this.#ranges;
    let first = Infinity;
    let last = 0;
    for (let at = 0; at < ranges.length; at += 2) {
      first = Math.min(first, ranges[at]);
      last = Math.max(last, ranges[at + 1]);
    }
    if ((ranges.length / 2 - 1) * WORDS_PER_CALL > last - first) ranges = [first, last];
    for (let at = 0; at < ranges.length; at += 2) {
      this.resources.send(this.buffer, ranges[at], this.u32, ranges[at], ranges[at + 1] - ranges[at]);
    }
    this.#ranges = [];
    this.uploads++;
    if (this.disposable) this.#adopt(new Uint32Array(0));
  }

  /** Frees the buffer. */
  destroy(): void {
    this.resources.release(this.#buffer);
    this.resources.unsent.delete(this);
    this.#buffer = undefined;
    this.#ranges = [];
  }
}
