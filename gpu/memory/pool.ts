/** Things made from a key on first use, and freed when the last user lets go. */
export class Pool<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; users: number }>();

  constructor(
    readonly make: (key: Key) => Value,
    readonly free: (value: Value, key: Key) => void,
  ) {}

  get size(): number {
    return this.#entries.size;
  }

  has(key: Key): boolean {
    return this.#entries.has(key);
  }

  /** `made` is a value prepared ahead, for a key that nobody has acquired. */
  acquire(key: Key, made?: Value): Value {
    let entry = this.#entries.get(key);
    if (!entry) this.#entries.set(key, (entry = { value: made ?? this.make(key), users: 0 }));
    entry.users++;
    return entry.value;
  }

  /** Of a key that has been acquired. */
  get(key: Key): Value {
    return this.#entries.get(key)!.value;
  }

  usersOf(key: Key): number {
    return this.#entries.get(key)!.users;
  }

  release(key: Key): void {
    const entry = this.#entries.get(key)!;
    if (--entry.users) return;
    this.#entries.delete(key);
    this.free(entry.value, key);
  }

  forEach(visit: (value: Value, key: Key) => void): void {
    this.#entries.forEach(({ value }, key) => visit(value, key));
  }
}

/** Small whole numbers, used again once freed. */
export class Slots {
  /** One past the highest ever taken. */
  end = 0;
  readonly #freed: number[] = [];

  get used(): number {
    return this.end - this.#freed.length;
  }

  take(): number {
    return this.#freed.pop() ?? this.end++;
  }

  free(slot: number): void {
    this.#freed.push(slot);
  }
}
