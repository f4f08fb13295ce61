import { Lazy } from '../lazy.js';
import type { BoxTest, Hierarchy, Measure } from './hierarchy.js';

/** With no more items than this, trying them all is the quickest. */
export const FEW = 48;

export const hierarchies = new Lazy<typeof Hierarchy>(() => import('./hierarchy.js'));

/** Searches items through a `Hierarchy`, whose code a small scene never loads. Until it has one, it visits every item. */
export class Finder {
  /** It must be told of moves. */
  hierarchy?: Hierarchy;

  constructor(
    readonly count: number,
    private readonly measure: Measure,
  ) {}

  private make(): Hierarchy | undefined {
    const Class = this.count > FEW ? hierarchies.get() : undefined;
    return (this.hierarchy ??= Class && new Class(this.count, this.measure));
  }

  async prepare(): Promise<void> {
    if (this.count > FEW && !hierarchies.value) await hierarchies.load();
    return this.make()?.prepare();
  }

  search(test: BoxTest, limit: { readonly far: number }, visit: (item: number) => void): void {
    const hierarchy = this.hierarchy ?? this.make();
    if (hierarchy) return hierarchy.search(test, limit, visit);
    for (let item = 0; item < this.count && limit.far > -Infinity; item++) visit(item);
  }
}
