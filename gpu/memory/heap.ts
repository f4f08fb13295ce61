// Storage for vertices, points and the like. Small blocks share a page, so that they can share a draw.
import { cached } from '../../src/math/arrays.js';
import type { Resources } from './resources.js';
import { MAX_WORDS, StagedBuffer } from './staged-buffer.js';

const SMALLEST_PAGE = 64;
export const LARGEST_SHARED_BLOCK = 2 ** 18;
/** A page that grows is copied and sent again whole, which past this would be a long task. */
const LARGEST_SHARED_PAGE = 2 ** 21;

export interface Block {
  readonly page: Page;
  /** In words, and a multiple of 4. */
  readonly address: number;
  readonly words: number;
}

/** Rounds up by at most a quarter, so that freed blocks fit later ones. */
export function sizeClass(words: number, leastStep = 4): number {
  const step = Math.max(leastStep, 2 ** (29 - Math.clz32(words)));
  return Math.ceil(Math.max(words, 1) / step) * step;
}

/** What a draw reads as `heap`: a page, or a buffer that a painter keeps for itself. */
export type PageBuffer = Pick<Page, 'buffer'>;

export class Page extends StagedBuffer {
  /** One past the last word in use. */
  end = 0;
  #blocks = 0;
  readonly #freed = new Map<number, number[]>();

  /** The block is already touched, and may hold old data. */
  take(size: number, limit = MAX_WORDS): Block | undefined {
    let address = this.#freed.get(size)?.pop();
    if (address === undefined) {
      if (this.end + size > limit) return undefined;
      address = this.end;
      this.reserve((this.end += size), limit);
    }
    this.#blocks++;
    this.touch(address, size);
    return { page: this, address, words: size };
  }

  free({ address, words }: Block): void {
    if (--this.#blocks) return void cached(this.#freed, words, () => []).push(address);
    this.#freed.clear();
    this.end = 0;
    this.resize(SMALLEST_PAGE);
  }
}

export class Heap {
  readonly #shared: Page[];

  constructor(readonly resources: Resources) {
    this.#shared = [this.#newPage(SMALLEST_PAGE)];
  }

  get firstPage(): Page {
    return this.#shared[0];
  }

  #newPage(words: number): Page {
    return new Page(this.resources, 'heap', words, GPUBufferUsage.STORAGE | GPUBufferUsage.INDEX);
  }

  /** Fill it at once through `block.page.u32` or `.f32`. Unless it is `rewritable`, it may never be written again. */
  allocate(words: number, rewritable = false): Block {
    if (words > MAX_WORDS)
      throw new RangeError(`it needs ${Math.ceil(words / 2 ** 18)} MB in one GPU buffer; the limit is 128 MB`);
    if (words > LARGEST_SHARED_BLOCK) {
      const page = this.#newPage(Math.ceil(words / 4) * 4);
      this.resources.contentBytes += page.u32.byteLength;
      page.disposable = !rewritable;
      return page.take(page.u32.length)!;
    }
    for (let index = 0; ; index++) {
      const page = (this.#shared[index] ??= this.#newPage(SMALLEST_PAGE));
      // A scene that has filled one page is likely to fill the next, which is spared the copying that growth takes.
      if (index) page.reserve(LARGEST_SHARED_PAGE);
      const block = page.take(sizeClass(words), LARGEST_SHARED_PAGE);
      if (block) return block;
    }
  }

  free(block: Block): void {
    if (block.words <= LARGEST_SHARED_BLOCK) return block.page.free(block);
    this.resources.contentBytes -= block.words * 4;
    block.page.destroy();
  }
}
