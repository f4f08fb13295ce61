// Turns the nodes that a format gives into a `Model`, within the limits. A bad field is left out; a bad tree is refused.
import { cached } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';
import { createNode } from '../../src/models/node.js';
import { readImage } from '../../src/models/images.js';
import { MAX_DEPTH, MAX_NODES, MAX_POINTS, MAX_TRIANGLES } from '../../src/models/limits.js';
import { hidesBackFaces } from '../../src/models/sides.js';
import { PLAIN_TEXTURE } from '../../src/models/texture.js';
import type { Bytes, Material, Model, ModelNode, Primitive, ReadContext } from '../../src/models/types.js';
import { unpackColor } from '../../src/values/color.js';
import { formatCount, matrix, text } from '../../src/values/kinds.js';
import { quote } from '../core/announce.js';
import { readField } from '../core/mesh-fields.js';
import { readMesh } from './format-meshes.js';
import { packedColor, readPoints } from './format-shapes.js';
import type { FormatMesh, FormatNode, FormatResult } from './formats.js';

const LIMITS = { nodes: MAX_NODES, triangles: MAX_TRIANGLES, points: MAX_POINTS };
/** The one error about bad nodes names this many. */
const MAX_NAMED = 5;

type Totals = typeof LIMITS;
type Inherited = { color?: number; doubleSided?: boolean };

/** One pass over a tree of nodes. */
interface Walk {
  readonly model: Model;
  readonly totals: Totals;
  readonly ancestors: Set<FormatNode>;
  readonly problems: string[];
  /** Indices into `model.images`. A preview has none. */
  readonly images?: Map<Uint8Array, number>;
}

const noTotals = (): Totals => ({ nodes: 0, triangles: 0, points: 0 });
const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null && !Array.isArray(value);
const stringsIn = (list: unknown): string[] => (Array.isArray(list) ? list.map(String) : []);

/** One for each read, so that a preview and the result share geometry. */
export class NodeReader {
  readonly #meshes = new WeakMap<object, Promise<{ primitive?: Primitive; problems: string[] }>>();
  readonly #clouds = new WeakMap<object, Promise<Primitive>>();
  readonly #solids = new WeakMap<Primitive, Promise<boolean>>();
  readonly #materials = new Map<string, Material>();
  readonly #previewTotals = noTotals();

  constructor(readonly context: ReadContext) {}

  /** Its bad fields are not reported, since the result will have them too. */
  async readPreview(nodes: readonly FormatNode[]): Promise<Model> {
    if (!Array.isArray(nodes)) throw new Error(`show() was given ${quote(nodes)}; expected a list of nodes`);
    return (await this.#walk(nodes, this.#previewTotals)).model;
  }

  async readResult(result: FormatResult, report: (problem: string) => void): Promise<Model> {
    if (!Array.isArray(result?.nodes)) throw new Error(`read() returned ${quote(result)}; expected { nodes: [...] }`);
    const { model, problems } = await this.#walk(result.nodes, noTotals(), new Map());
    const more = problems.length > MAX_NAMED ? `; and ${formatCount(problems.length - MAX_NAMED)} more` : '';
    if (problems.length) report(problems.slice(0, MAX_NAMED).join('; ') + more);
    const supertypes = new Map(Object.entries(result.supertypes ?? {}).map(([type, above]) => [type, stringsIn(above)]));
    return { ...model, ignored: stringsIn(result.ignored), supertypes };
  }

  async #walk(nodes: readonly FormatNode[], totals: Totals, images?: Walk['images']): Promise<Walk> {
    const walk: Walk = { model: { nodes: [], images: [], clips: [] }, totals, ancestors: new Set(), problems: [], images };
    for (const [index, node] of nodes.entries()) await this.#add(walk, node, `nodes[${index}]`, -1, {});
    return walk;
  }

  /** `place` says where the node is, for the errors of one that has no name. */
  async #add(walk: Walk, source: FormatNode, place: string, parent: number, above: Inherited): Promise<void> {
    const { model, totals, ancestors } = walk;
    if (!isObject(source)) throw new Error(`${place} is ${quote(source)}; expected a node`);
    const [name, id, type] = [source.name, source.id, source.type].map((value) => text.read(value)?.trim() || undefined);
    const label = (name ?? id) ? `node ${quote(name ?? id)}` : place.length > 120 ? `…${place.slice(-100)}` : place;
    if (ancestors.has(source)) throw new Error(`${label} is inside itself`);
    if (ancestors.size >= MAX_DEPTH) throw new Error(`${label} is nested deeper than the limit of ${MAX_DEPTH}`);
    const count = (what: keyof Totals, more: number): void => {
      if ((totals[what] += more) > LIMITS[what])
        throw new Error(`with ${label}, it passes the limit of ${formatCount(LIMITS[what])} ${what}`);
    };
    count('nodes', 1);
    await this.context.slices.yieldIfDue();

    const report = (problem: unknown): undefined => {
      this.context.slices.signal?.throwIfAborted();
      walk.problems.push(`${label}: ${messageOf(problem)}`);
    };
    const node: ModelNode = { ...createNode(name ?? id ?? type ?? '', [], parent), id, type };
    node.properties = source.properties;
    node.onRequest = !!source.onRequest;
    const look: Inherited = { color: above.color, doubleSided: source.doubleSided ?? above.doubleSided };
    try {
      if (source.matrix != null) node.matrix = readField(matrix, source.matrix, 'it has matrix');
    } catch (error) {
      // Drawn in the wrong place, it would mislead.
      return report(error);
    }
    try {
      if (source.color != null) look.color = packedColor(source.color);
    } catch (error) {
      report(error);
    }

    const mesh = source.mesh == null ? undefined : await this.#mesh(source.mesh, report);
    const cloud = source.points == null ? undefined : await this.#cloud(source.points).catch(report);
    count('triangles', (mesh?.indices?.length ?? 0) / 3);
    count('points', (cloud?.positions.length ?? 0) / 3);
    node.primitives = [mesh, cloud].filter((primitive) => !!primitive?.positions.length) as Primitive[];
    if (node.primitives.length) {
      const image = source.map == null ? undefined : await this.#image(walk, source.map, label).catch(report);
      const doubleSided = !!(mesh && (look.doubleSided ?? !(await this.#isSolid(mesh))));
      node.material = this.#material(look.color, doubleSided, image);
    }

    const index = model.nodes.push(node) - 1;
    const children = source.children ?? [];
    if (!Array.isArray(children)) throw new Error(`${label} has children=${quote(children)}; expected a list of nodes`);
    ancestors.add(source);
    for (const [at, child] of children.entries()) await this.#add(walk, child, `${label}.children[${at}]`, index, look);
    ancestors.delete(source);
  }

  async #mesh(fields: FormatMesh, report: (problem: unknown) => undefined): Promise<Primitive | undefined> {
    if (!isObject(fields)) return report(`it has mesh=${quote(fields)}; expected { positions }`);
    const { primitive, problems } = await cached(this.#meshes, fields, async () => {
      const problems: string[] = [];
      try {
        return { primitive: await readMesh(fields, (problem) => problems.push(problem), this.context.slices), problems };
      } catch (error) {
        return { primitive: undefined, problems: [messageOf(error)] };
      }
    });
    problems.forEach(report);
    return primitive;
  }

  async #cloud(fields: NonNullable<FormatNode['points']>): Promise<Primitive> {
    if (!isObject(fields)) throw new Error(`it has points=${quote(fields)}; expected { positions }`);
    return cached(this.#clouds, fields, () => readPoints(fields, this.context.slices));
  }

  #isSolid(mesh: Primitive): Promise<boolean> {
    return cached(this.#solids, mesh, () => hidesBackFaces([mesh], this.context.slices));
  }

  async #image({ model, images }: Walk, bytes: Uint8Array, label: string): Promise<number | undefined> {
    if (!(bytes instanceof Uint8Array)) throw new Error(`it has map=${quote(bytes)}; expected the bytes of an image file`);
    if (images && !images.has(bytes))
      images.set(bytes, model.images.push(await readImage(`map of ${label}`, async () => bytes as Bytes, this.context)) - 1);
    return images?.get(bytes);
  }

  #material(color: number | undefined, doubleSided: boolean, image: number | undefined): Material | undefined {
    if (color === undefined && !doubleSided && image === undefined) return undefined;
    return cached(this.#materials, `${color} ${doubleSided} ${image}`, () => ({
      ...(color !== undefined && { color: unpackColor(color) }),
      ...(doubleSided && { doubleSided }),
      ...(image !== undefined && { map: { ...PLAIN_TEXTURE, image } }),
    }));
  }
}
