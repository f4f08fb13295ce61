// Finds a model's nodes by name, id or type, and gives their tree.
import type { Model, ModelNode } from './types.js';

/** One of a model's named nodes. */
export interface PartTree {
  /** As in `parts`. Empty for the root of a model that has several nodes at its top. */
  readonly name: string;
  readonly id: string | null;
  readonly type: string | null;
  readonly children: readonly PartTree[];
}

type Node = Pick<ModelNode, 'name' | 'id' | 'type' | 'parent'>;

/** Each table is made when it is first needed. */
export class Parts {
  readonly names: readonly string[];
  readonly #nodes: readonly Node[];
  readonly #byName = new Map<string, number>();
  #byType?: Map<string | undefined, number[]>;
  #byId?: Map<string | undefined, number>;
  readonly #supertypes: Model['supertypes'];
  #tree?: PartTree;

  /** The nodes' names are each different, or empty. */
  constructor(nodes: readonly Node[], supertypes?: Model['supertypes']) {
    this.#supertypes = supertypes;
    this.#nodes = nodes;
    nodes.forEach(({ name }, index) => name && this.#byName.set(name, index));
    this.names = Object.freeze([...this.#byName.keys()]);
  }

  /** The node of that name, or else the first with that id. */
  find(nameOrId: string): number | undefined {
    const key = nameOrId.trim();
    return (
      this.#byName.get(key) ?? (this.#byId ??= new Map(this.#nodes.map(({ id }, at) => [id, at] as const).reverse())).get(key)
    );
  }

  /** With those of its subtypes. In any letter case, since IFC files write `IFCWALL` for `IfcWall`. */
  ofType(type: string): readonly number[] {
    this.#byType ??= Map.groupBy(this.#nodes.keys(), (node) => this.#nodes[node].type);
    const wanted = type.trim().toLowerCase();
    const matches = (own: string): boolean =>
      [own, ...(this.#supertypes?.get(own) ?? [])].some((each) => each.toLowerCase() === wanted);
    return [...this.#byType].flatMap(([own, nodes]) => (own && matches(own) ? nodes : []));
  }

  /** Whether its format has that type, even if this model has nothing of it. */
  knowsType(type: string): boolean {
    return [...(this.#supertypes?.keys() ?? [])].some((each) => each.toLowerCase() === type.trim().toLowerCase());
  }

  get types(): string[] {
    return [...new Set(this.#nodes.flatMap(({ type }) => type ?? []))];
  }

  /** The children of a node that has no name stand in its place. It is frozen, since every element with this model shares it. */
  get tree(): PartTree {
    if (this.#tree) return this.#tree;
    const tops: PartTree[] = [];
    const childrenOf: PartTree[][] = [];
    for (const { name, id = null, type = null, parent } of this.#nodes) {
      const siblings = childrenOf[parent] ?? tops;
      const children = name ? [] : siblings;
      if (name) siblings.push(Object.freeze({ name, id, type, children }));
      childrenOf.push(children);
    }
    for (const children of [tops, ...childrenOf]) Object.freeze(children);
    return (this.#tree = tops.length === 1 ? tops[0] : Object.freeze({ name: '', id: null, type: null, children: tops }));
  }
}
