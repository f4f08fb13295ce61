// The items that one frame draws, as `translucentWgsl` reads them, and the draws that cover them.
import type { Frame } from '../frame.js';
import { Subsystem } from '../painter.js';
import type { Program } from '../program.js';
import { appendRange, type QuadRange } from '../quads.js';
import type { DrawOrder } from './order.js';
import { ROW_BITS, type ShaderChunk, type TranslucentItem } from './translucent.wgsl.js';

export class ItemTable extends Subsystem {
  readonly buffer = this.createBuffer('translucent items');

  /** Lists items in the order of `slots`; `chunks` are those of the joint shader. Returns their quads among the rest of the scene and on top of it, and what those need. */
  write(
    frame: Frame,
    { items }: DrawOrder,
    slots: Uint32Array,
    chunks: ShaderChunk[],
    programOf: (item: TranslucentItem) => Program | undefined,
  ) {
    const found = { among: [] as QuadRange[], onTop: [] as QuadRange[], additive: false, readsDepth: false };
    let quads = 0;
    const u32 = this.words(0, slots.length * 2 + 2);
    // Neighbouring slots that share an item, as alike billboards do, are looked at once.
    for (let index = 0; index < slots.length;) {
      const item = items[slots[index]]!;
      // A shader for one kind takes any number for it.
      const kind = Math.max(chunks.indexOf(item.chunk), 0);
      const start = quads;
      do {
        u32[index * 2 + 2] = (slots[index] >> 1) | (kind << ROW_BITS);
        u32[index * 2 + 3] = quads;
        quads += item.quads;
      } while (++index < slots.length && items[slots[index]] === item);
      appendRange(item.onTop ? found.onTop : found.among, item, start, quads, programOf(item));
      if (item.additive) found.additive = true;
      if (item.readsDepth) found.readsDepth = true;
      if (item.animated) frame.animating = true;
    }
    u32[0] = slots.length;
    u32[1] = quads;
    return found;
  }

  /** Makes room for a range, which will be sent. */
  words(start: number, end: number): Uint32Array {
    this.buffer.reserve(end);
    this.buffer.touch(start, end - start);
    return this.buffer.u32;
  }
}
