// A `<d3-part type>` stands for many nodes and has one row. So each node gets a row of its own, which mirrors that one.
import type { ModelInstance } from '../../src/models/instance.js';
import { NONE } from '../../src/scene/tree.js';
import type { D3Part } from '../d3-part.js';

export class TypedParts {
  readonly #partOfRow = new Map<number, D3Part>();

  constructor(readonly instance: ModelInstance) {}

  attach(part: D3Part, nodes: readonly number[]): void {
    const { store, root } = this.instance;
    store.move(part.storeRow, root);
    part.mirrorRows = nodes.map((node) => {
      const row = store.add(NONE);
      this.#partOfRow.set(row, part);
      // Outermost, so that a part which names the node has the last word.
      this.instance.insert(row, node, true);
      return row;
    });
    this.mirror(part);
  }

  mirror({ mirrorRows = [], storeRow }: D3Part): void {
    for (const row of mirrorRows) this.instance.store.mirror(storeRow, row);
  }

  detach(part: D3Part): void {
    if (!part.mirrorRows) return;
    const { store } = this.instance;
    for (const row of part.mirrorRows) {
      this.instance.extract(row);
      this.#partOfRow.delete(row);
      store.remove(row);
    }
    store.move(part.storeRow, NONE);
    part.mirrorRows = undefined;
  }

  /** The part whose mirror is the nearest above a row, and below `end`. */
  partBetween(row: number, end: number): D3Part | undefined {
    while (row !== end && row !== NONE && !this.#partOfRow.has(row)) row = this.instance.store.parent[row];
    return this.#partOfRow.get(row);
  }
}
