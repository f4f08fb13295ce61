// The kinds of translucent item that are in use, each known by its chunk.
import type { DrawOrder } from './order.js';
import type { ShaderChunk } from './translucent.wgsl.js';

export class Kinds {
  readonly #uses = new Map<ShaderChunk, number>();
  /** By name, so that the same kinds give the same shader. */
  chunks: ShaderChunk[] = [];

  count(chunk: ShaderChunk, change: number): void {
    const before = this.#uses.get(chunk) ?? 0;
    if (before + change) this.#uses.set(chunk, before + change);
    else this.#uses.delete(chunk);
    if (!before || !(before + change)) this.chunks = [...this.#uses.keys()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** The slots that go into the lists as quads, kind by kind, and then those on top in their order. */
  group({ items }: DrawOrder, slots: Uint32Array): Uint32Array {
    const grouped = new Uint32Array(slots.length);
    let count = 0;
    for (const chunk of [...this.chunks, 'on top']) {
      for (const slot of slots) {
        const item = items[slot]!;
        if (!item.indexed && chunk === (item.onTop ? 'on top' : item.chunk)) grouped[count++] = slot;
      }
    }
    return grouped.subarray(0, count);
  }
}
