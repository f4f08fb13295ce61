import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { isNode } from '../core/placement.js';

/** The nodes that match one `:state()`. */
export class State {
  #nodes: D3Node[] = [];

  constructor(
    readonly host: SceneHost,
    readonly name: string,
  ) {}

  /** Elements that are not ours cannot be given a state, and are passed over. */
  set(elements: readonly Element[]): void {
    // Nor can ours, in a document that does not define them.
    const [before, after] = [
      this.#nodes,
      elements.filter(isNode).filter((node) => this.host.window.customElements.get(node.localName)),
    ];
    const changed = [...before, ...after].filter((node) => before.includes(node) !== after.includes(node));
    this.#nodes = after;
    for (const node of changed) node.attachInternals().states[after.includes(node) ? 'add' : 'delete'](this.name);
    if (changed.length) this.host.cascade.statesChanged(changed, `:state(${this.name})`);
  }
}
