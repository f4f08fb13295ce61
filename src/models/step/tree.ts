// Unfolds a STEP assembly into nodes, following the parts that are in other files.
import { cached } from '../../math/arrays.js';
import type { Vec4 } from '../../math/types.js';
import { messageOf } from '../../message.js';
import { checkCount, MAX_DEPTH, MAX_NODES } from '../limits.js';
import type { Bytes, OpenFile } from '../types.js';
import { type Entity, StepFile } from './file.js';
import { IDENTITY, type Matrix, times } from './placements.js';
import { type Body, hasShape, type Occurrence, type Product, Products } from './products.js';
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

/** How many parts' files are asked for before their turn. */
const READ_AHEAD = 6;

const folderOf = (path: string): string => /^.*[/\\]/.exec(path)?.[0] ?? '';

/** A path on the writer's disk leads nowhere, so its file is looked for beside the one that names it. */
function pathFrom({ folder }: Source, path: string): string {
  if (/^(https?:\/)?\//i.test(path)) return path;
  return folder + (/^(file:|[a-z]:|\\\\)/i.test(path) ? path.slice(folderOf(path).length) : path.replace(/^\.[/\\]/, ''));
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
    const bodies = Map.groupBy(this.uses.keys(), ({ products }) => products);
    for (const each of [source, ...(await Promise.all(this.#sources.values()))])
      if (each?.products.hasOtherSolids(bodies.get(each.products) ?? [])) this.ignored.add('solids of no part');
  }

  #sourceOf(bytes: Bytes, folder: string, report: (problem: string) => void): Source {
    const products = new Products(new StepFile(bytes), report, this.ignored);
    return { products, folder, roots: products.roots().filter((root) => hasShape(products.at(root))) };
  }

  /** The file that holds a product's shape, if `source` does not. */
  async #openSource(source: Source, { label, path: given }: Product): Promise<Source | undefined> {
    if (!given) return undefined;
    const path = pathFrom(source, given);
    return cached(this.#sources, path, async () => {
      try {
        const bytes = await this.open(path);
        try {
          return this.#sourceOf(bytes, folderOf(path), (problem) => this.report(`in "${path}", ${problem}`));
        } catch (cause) {
          throw new Error(`the file "${path}" cannot be read: ${messageOf(cause)}`, { cause });
        }
      } catch (error) {
        this.report(`${label} is left out: ${messageOf(error)}`);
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
    if (this.#above.has(product)) throw new Error(`the assembly ${product.label} is inside itself`);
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
    const elsewhere = [...new Set(occurrences.map(({ of }) => source.products.at(of)))].filter((part) => part.path);
    let reached = 0;
    for (const occurrence of occurrences) {
      if (source.products.at(occurrence.of) === elsewhere[reached])
        for (const part of elsewhere.slice(reached, ++reached + READ_AHEAD)) void this.#openSource(source, part);
      await this.#addOccurrence(source, occurrence, own);
    }

    const other = path && (await this.#openSource(source, product));
    if (other && other.roots.length === 1) {
      const whole = other.products.at(other.roots[0]);
      this.nodes[own.node].properties = { ...whole.properties, ...this.nodes[own.node].properties };
      await this.#fill(other, whole, own);
    } else if (other) {
      if (!other.roots.length) this.report(`${product.label} is left out: the file "${path}" holds nothing to draw`);
      for (const of of other.roots) await this.#addOccurrence(other, { of }, own);
    }
    this.#above.delete(product);
  }
}
