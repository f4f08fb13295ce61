// Firefox searches an observer's targets whenever one is added or removed from the DOM, and Chromium walks them at each
// delivery. So no observer has many.
const MAX_TARGETS = 1024;

interface Shard {
  readonly observer: MutationObserver;
  targets: number;
  readonly held: Set<Node>;
}

/** A MutationObserver for any number of nodes, each observed for its life. */
export class Observers {
  readonly #byTarget = new WeakMap<Node, Shard>();
  readonly #holding = new Set<Shard>();
  #newest?: Shard;

  constructor(
    readonly options: MutationObserverInit,
    readonly listener: (records: MutationRecord[]) => void,
  ) {}

  /** Observes a node, and has `read` cover it until `release`. */
  hold(target: Node): void {
    const shard = this.observe(target);
    shard.held.add(target);
    this.#holding.add(shard);
  }

  release(target: Node): void {
    const shard = this.#byTarget.get(target);
    if (shard?.held.delete(target) && !shard.held.size) this.#holding.delete(shard);
  }

  observe(target: Node): Shard {
    let shard = this.#byTarget.get(target);
    if (shard) return shard;
    if (!this.#newest || this.#newest.targets === MAX_TARGETS)
      this.#newest = { observer: new MutationObserver(this.listener), targets: 0, held: new Set() };
    this.#byTarget.set(target, (shard = this.#newest));
    shard.targets++;
    shard.observer.observe(target, this.options);
    return shard;
  }

  /** Delivers the records of the nodes that are held, now. */
  readonly read = (): void => {
    for (const { observer } of this.#holding) this.listener(observer.takeRecords());
  };
}
