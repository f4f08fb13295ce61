// Firefox searches an observer's targets whenever one is added or removed from the DOM, and Chromium walks them at each
// delivery. So no observer has many.
const MOST_TARGETS = 1024;

type Listener = (records: MutationRecord[], from: Observer) => void;

export class Observer {
  targets = 0;
  readonly held = new Set<Node>();
  readonly native = new MutationObserver((records) => this.#listener(records, this));
  readonly #listener: Listener;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Delivers its records now. */
  read(): void {
    const records = this.native.takeRecords();
    if (records.length) this.#listener(records, this);
  }
}

/** Observes any number of nodes, each for its life. */
export class Observers {
  readonly #byTarget = new WeakMap<Node, Observer>();
  readonly #holding = new Set<Observer>();
  #newest?: Observer;
  readonly #options: MutationObserverInit;
  readonly #listener: Listener;

  constructor(options: MutationObserverInit, listener: Listener) {
    this.#options = options;
    this.#listener = listener;
  }

  /** Until `release`, the node is held, and `read` covers it. */
  hold(target: Node): Observer {
    const observer = this.observe(target);
    observer.held.add(target);
    this.#holding.add(observer);
    return observer;
  }

  release(target: Node): void {
    const observer = this.#byTarget.get(target);
    if (observer?.held.delete(target) && !observer.held.size) this.#holding.delete(observer);
  }

  observe(target: Node): Observer {
    let observer = this.#byTarget.get(target);
    if (observer) return observer;
    if (!this.#newest || this.#newest.targets === MOST_TARGETS) this.#newest = new Observer(this.#listener);
    this.#byTarget.set(target, (observer = this.#newest));
    observer.targets++;
    observer.native.observe(target, this.#options);
    return observer;
  }

  /** Delivers the records of the nodes that are held, now. */
  readonly read = (): void => {
    for (const observer of this.#holding) observer.read();
  };
}
