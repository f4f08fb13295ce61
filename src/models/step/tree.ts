// Unfolds a STEP assembly into nodes, following the parts that are in other files.
import { cached } from '../../math/arrays.js';
import type { Vec4 } from '../../math/types.js';
import { messageOf } from '../../message.js';
import { checkCount, MAX_DEPTH, MAX_NODES } from '../limits.js';
import type { Bytes, OpenFile } from '../types.js';
import { type Entity, StepFile } from './file.js';
import { IDENTITY, type Matrix, times } from './placements.js';
import { type Body, type Occurrence, type Product, Products } from './products.js';
import type { Override } from './styles.js';
import type { StepNode } from './types.js';

export interface Use {
  readonly node: number;
  readonly world: Matrix;
  /** For a body that has no colour. */
  readonly inherited?: Vec4;
  /** Takes the place of the body's colour. */
  readonly override?: Vec4;
}

interface Source {
  readonly products: Products;
  readonly roots: Entity[];
  /** From the main file's. */
  readonly folder: string;
}

export class Tree {
  readonly nodes: StepNode[] = [];
  readonly uses = new Map<Body, Use[]>();
  readonly #sources = new Map<string, Promise<Source | undefined>>();
  /** The products and the occurrences that lead to the present node. */
  readonly #above = new Set<Product>();
  readonly #within = new Set<number | undefined>();

  constructor(
    readonly open: OpenFile,
    readonly report: (problem: string) => void,
    readonly ignored: Set<string>,
  ) {}

  async read(bytes: Bytes): Promise<void> {
    const source = this.#sourceOf(bytes, '', this.report);
    for (const of of source.roots) await this.#addOccurrence(source, { of }, { node: -1, world: IDENTITY });
  }

  #sourceOf(bytes: Bytes, folder: string, report: (problem: string) => void): Source {
    const products = new Products(new StepFile(bytes), report, this.ignored);
    // Materials and documents are products too.
    const isShape = ({ bodies, occurrences, path }: Product): boolean => !!(bodies.length || occurrences.length || path);
    return { products, folder, roots: products.roots().filter((root) => isShape(products.at(root))) };
  }

  #openSource(path: string, { name }: Product): Promise<Source | undefined> {
    return cached(this.#sources, path, async () => {
      try {
        const bytes = await this.open(path);
        try {
          return this.#sourceOf(bytes, path.replace(/[^/\\]*$/, ''), (problem) => this.report(`in "${path}", ${problem}`));
        } catch (cause) {
          throw new Error(`the file "${path}" cannot be read: ${messageOf(cause)}`, { cause });
        }
      } catch (error) {
        this.report(`"${name}" is left out: ${messageOf(error)}`);
        return undefined;
      }
    });
  }

  #addNode(node: StepNode): number {
    checkCount(this.nodes.push(node), MAX_NODES, 'or more parts');
    return this.nodes.length - 1;
  }

  #overrideIn(overrides: Override[]): Vec4 | undefined {
    return overrides.findLast(({ within }) => within.every((id) => this.#within.has(id)))?.color;
  }

  async #addOccurrence(source: Source, { of, id, name: occurrence, matrix, color }: Occurrence, above: Use): Promise<void> {
    const product = source.products.at(of);
    const { name, partNumber } = product;
    const properties = occurrence ? { ...product.properties, occurrence } : product.properties;
    const node = this.#addNode({ parent: above.node, name, id: partNumber, type: name, matrix, properties });
    const world = matrix ? times(above.world, matrix) : above.world;
    this.#within.add(id);
    await this.#fill(source, product, { ...above, node, world, override: above.override ?? color });
    this.#within.delete(id);
  }

  async #fill(source: Source, product: Product, place: Use): Promise<void> {
    if (this.#above.has(product)) throw new Error(`the assembly "${product.name}" is inside itself`);
    checkCount(this.#above.add(product).size, MAX_DEPTH - 1, 'or more levels of assemblies');
    const { bodies, occurrences, path } = product;
    const own = {
      ...place,
      inherited: product.color ?? place.inherited,
      override: this.#overrideIn(product.overrides) ?? place.override,
    };
    for (const body of bodies) {
      const node = bodies.length > 1 || occurrences.length ? this.#addNode({ parent: own.node, name: body.name }) : own.node;
      cached(this.uses, body, () => []).push({ ...own, node, override: this.#overrideIn(body.overrides) ?? own.override });
    }
    for (const occurrence of occurrences) await this.#addOccurrence(source, occurrence, own);

    const other = path && (await this.#openSource(source.folder + path, product));
    if (other && other.roots.length === 1) {
      const whole = other.products.at(other.roots[0]);
      this.nodes[own.node].properties = { ...whole.properties, ...this.nodes[own.node].properties };
      await this.#fill(other, whole, own);
    } else if (other) {
      if (!other.roots.length) this.report(`"${product.name}" is left out: the file "${path}" holds nothing to draw`);
      for (const of of other.roots) await this.#addOccurrence(other, { of }, own);
    }
    this.#above.delete(product);
  }
}
