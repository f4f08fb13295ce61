/** Code that only makes something quicker or smoother, so that nothing waits for it or fails with it. Its module sets `value`. */
export class Lazy<Value> {
  value?: Value;
  private loading?: Promise<unknown>;

  constructor(private readonly importModule: () => Promise<unknown>) {}

  /** Never rejects. */
  load(): Promise<unknown> {
    return (this.loading ??= this.importModule().catch(() => undefined));
  }

  /** Undefined until it has loaded, which this starts. */
  get(): Value | undefined {
    if (!this.value) void this.load();
    return this.value;
  }
}
