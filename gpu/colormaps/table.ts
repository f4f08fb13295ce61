// A texture of words with a copy on the CPU. It grows by lines, and sends only the texels that differ.
import { cached, resized } from '../../src/math/arrays.js';
import { COPY_DST, SAMPLED } from '../layout.js';
import type { Resources } from '../memory/resources.js';

/** WebGPU's default limit. */
const MAX_LINES = 8192;

export class WordTexture {
  lines = 0;
  /** How often it has been sent. */
  uploads = 0;
  #words = new Uint32Array(0);
  #texture?: GPUTexture;
  #view?: GPUTextureView;
  /** By line: the first texel to send, and the one after the last. */
  readonly #unsent = new Map<number, [number, number]>();

  /** `width` is in texels, of four words each. */
  constructor(
    readonly resources: Resources,
    readonly label: string,
    readonly width: number,
  ) {}

  /** Read it while encoding. One texel stands in until something is written. */
  get view(): GPUTextureView {
    const size = this.lines ? [this.width, this.lines] : [1];
    this.#texture ??= this.resources.texture({ label: this.label, size, format: 'rgba32uint', usage: SAMPLED | COPY_DST });
    return (this.#view ??= this.#texture.createView());
  }

  write(line: number, texel: number, words: ArrayLike<number>): void {
    if (line >= this.lines) this.#grow(line + 1);
    const start = (line * this.width + texel) * 4;
    for (let at = 0; at < words.length; at++) {
      if (this.#words[start + at] === words[at]) continue;
      this.#words[start + at] = words[at];
      this.#touch(line, texel + (at >> 2), texel + (at >> 2) + 1);
    }
  }

  #touch(line: number, from: number, to: number): void {
    const span = cached(this.#unsent, line, (): [number, number] => [from, to]);
    span[0] = Math.min(span[0], from);
    span[1] = Math.max(span[1], to);
    this.resources.unsent.add(this);
  }

  #grow(lines: number): void {
    if (lines > MAX_LINES) throw new RangeError(`the scene has too many ${this.label}, or too many parts with values`);
    for (let line = 0; line < this.lines; line++) this.#touch(line, 0, this.width);
    this.lines = 2 ** Math.ceil(Math.log2(lines));
    this.#words = resized(this.#words, this.lines * this.width * 4);
    this.resources.release(this.#texture);
    this.#texture = this.#view = undefined;
  }

  upload(): void {
    void this.view;
    for (const [line, [from, to]] of this.#unsent) {
      const offset = (line * this.width + from) * 16;
      this.resources.device.queue.writeTexture({ texture: this.#texture!, origin: [from, line] }, this.#words, { offset }, [
        to - from,
      ]);
      this.resources.uploaded += (to - from) * 16;
    }
    this.#unsent.clear();
    this.uploads++;
  }
}
