// The items that one frame draws, as `translucentWgsl` reads them, and the draws that cover them.
import type { Draw, Frame } from '../frame.js';
import { Subsystem } from '../painter.js';
import type { Program } from '../program.js';
import { appendRange, type QuadRange } from '../quads.js';
import type { DrawOrder } from './order.js';
import { ROW_BITS, type ShaderChunk, type TranslucentItem } from './translucent.wgsl.js';

export class ItemTable extends Subsystem {
  readonly buffer = this.createBuffer('translucent items');

  /** Lists items far to near. Returns their quads among the rest of the scene and on top of it, and what those need. */
  write(
    frame: Frame,
    { items }: DrawOrder,
    slots: Uint32Array,
    chunks: ShaderChunk[],
    programOf: (item: TranslucentItem) => Program | undefined,
  ) {
    const found = { among: [] as QuadRange[], onTop: [] as QuadRange[], additive: false, readsDepth: false };
    let quads = 0;
    const u32 = this.#words(0, slots.length * 2 + 2);
    // Neighbouring slots that share an item, as alike billboards do, are looked at once.
    for (let index = 0; index < slots.length;) {
      const item = items[slots[index]]!;
      const kind = chunks.indexOf(item.chunk);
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

  /** After `write`, adds what the lists need: the ranks of its `slots`, and an entry for each of `meshes`. Returns the draws of those. */
  writeForLists(
    frame: Frame,
    order: DrawOrder,
    slots: Uint32Array,
    meshes: Uint32Array,
    programOf: (chunk: ShaderChunk) => Program | undefined,
  ): Draw {
    const ranks = order.firstRanks();
    const ranksAt = slots.length * 2 + 2;
    const firstMesh = Math.ceil((ranksAt + slots.length) / 2);
    const u32 = this.#words(ranksAt, (firstMesh + meshes.length) * 2);
    for (let index = 0; index < slots.length; index++) u32[ranksAt + index] = ranks[slots[index]];
    const draws = Array.from(meshes, (slot, index) => {
      u32.set([slot >> 1, ranks[slot]], (firstMesh + index) * 2);
      const { page, textures, indexed } = order.items[slot]!;
      return { page, textures, indexed: indexed!, use: programOf(indexed!.chunk) };
    });
    return (pass) =>
      draws.forEach(({ page, textures, indexed, use }, index) => {
        if (!use) return;
        use(pass, page, textures);
        pass.setIndexBuffer(page!.buffer, 'uint32');
        pass.drawIndexed(indexed.count, 1, indexed.first, 0, firstMesh + index);
        frame.drawCalls++;
      });
  }

  #words(start: number, end: number): Uint32Array {
    this.buffer.reserve(end);
    this.buffer.touch(start, end - start);
    return this.buffer.u32;
  }
}
