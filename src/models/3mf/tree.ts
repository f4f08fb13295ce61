// Follows a 3MF's build items and components, and gives a node for each.
import { IDENTITY, toMatrix } from '../../math/affine.js';
import { cached } from '../../math/arrays.js';
import { messageOf } from '../../message.js';
import { zUpMatrix } from '../builder.js';
import { createNode } from '../node.js';
import { checkCount, MAX_DEPTH, MAX_NODES, MAX_TRIANGLES } from '../limits.js';
import type { ModelNode, Primitive } from '../types.js';
import type { ModelDocument, Placement, SourceObject } from './document.js';
import { Looks } from './looks.js';
import type { Package } from './package.js';
import { type Shape, shapeOf } from './shapes.js';
import { curaHelperOf, NEGATIVE, type ObjectSettings, type Settings, type SlicerProject } from './slicers.js';
import type { Textures } from './textures.js';

const MILLIMETRE = 0.001;

/** The root's id, by which a page asks for the file's metadata. */
const ROOT_ID = 'model';

/** The file's twelve numbers are a matrix by columns, less its last row. `scale` is from the object's unit to its holder's. */
function matrixOf(transform: string | undefined, scale: number): number[] | undefined {
  if (!transform?.trim() && scale === 1) return undefined;
  const numbers = transform?.match(/\S+/g)?.map(Number) ?? IDENTITY;
  if (numbers.length !== 12 || !numbers.every(Number.isFinite))
    throw new Error(`its transform is "${transform}"; expected 12 numbers`);
  return toMatrix(numbers.map((part, at) => (at < 9 ? part * scale : part)));
}

/** A tool that edits a mesh may leave the slicer's runs of triangles as they were. So they count only if they tile it. */
function volumesOf(settings: ObjectSettings | undefined, triangles: number): ObjectSettings['volumes'] {
  const volumes = settings?.volumes ?? [];
  const follows = volumes.every(({ from, to }, at) => from === (volumes[at - 1]?.to ?? 0) && Number.isInteger(to) && from <= to);
  return follows && volumes.at(-1)?.to === triangles ? volumes : [{ from: 0, to: triangles }];
}

export class Tree {
  readonly nodes: ModelNode[] = [];
  /** The nodes that show each shape. Their materials wait for its sides to be known. */
  readonly uses = new Map<Shape, { node: ModelNode; color?: number }[]>();
  readonly #shapes = new Map<SourceObject, Map<string, Shape | undefined>>();
  readonly #looks = new Map<ModelDocument, Looks>();
  readonly #ancestors = new Set<SourceObject>();
  readonly #metres: number;
  #triangles = 0;
  #placements = 0;

  constructor(
    readonly files: Package,
    readonly project: SlicerProject,
    readonly textures: Textures,
    readonly ignored: Set<string>,
    readonly report: (problem: string) => void,
  ) {
    const { main } = files;
    const unit = (this.#metres = main.metres ?? MILLIMETRE);
    this.nodes.push({ ...createNode('', []), id: ROOT_ID, properties: main.metadata, matrix: zUpMatrix(unit) });
    for (const item of main.items) this.#place(item, main, 0, { filament: 1 });
  }

  /** `given` is what a slicer says of this component, or of what holds it. */
  #place(placement: Placement, holder: ModelDocument, parent: number, given: Settings): void {
    const { objectId, path, transform } = placement;
    checkCount(++this.#placements, MAX_NODES, 'parts or more');
    const document = path ? this.files.document(path) : holder;
    const object = document?.objects.get(objectId);
    if (!document) return this.report(`object ${objectId} is left out: the archive lacks "${path}"`);
    if (!object) return this.report(`object ${objectId} is left out: "${document.path}" does not define it`);
    const settings = document === this.files.main ? this.project.objects.get(objectId) : undefined;
    const name = given.name || settings?.name || object.name || `Object ${objectId}`;
    if (this.#ancestors.has(object)) throw new Error(`"${name}" is inside itself`);
    if (this.#ancestors.size >= MAX_DEPTH) throw new Error(`"${name}" is nested deeper than the limit of ${MAX_DEPTH}`);

    const node: ModelNode = { ...createNode(name, [], parent), properties: { ...object.properties, ...placement.properties } };
    node.id = placement.properties.uuid ?? object.properties.uuid;
    try {
      node.matrix = matrixOf(transform, (document.metres ?? this.#metres) / (holder.metres ?? this.#metres));
    } catch (error) {
      return this.report(`"${name}" is left out: ${messageOf(error)}`);
    }
    const index = this.nodes.push(node) - 1;
    const filament = settings?.filament ?? given.filament;
    const helper = given.helper ?? curaHelperOf(object);
    node.type = object.type === 'model' ? undefined : object.type;

    const count = (object.mesh?.indices.length ?? 0) / 3;
    const volumes = volumesOf(settings, count);
    for (const volume of volumes) {
      if (!(volume.from < volume.to)) continue;
      const own = volumes.length > 1 ? createNode(volume.name || name, [], index) : node;
      if (own !== node) checkCount(this.nodes.push(own), MAX_NODES, 'parts or more');
      const look = { filament: volume.filament ?? filament, helper: volume.helper ?? helper };
      this.#show(own, object, document, volume.from, volume.to, look);
    }

    this.#ancestors.add(object);
    const parts = settings?.parts ?? [];
    const partsById = new Map(parts.map((part) => [part.id, part]));
    object.components.forEach((component, at) => {
      // Parts that share a mesh share an id too.
      const part = parts[at]?.id === component.objectId ? parts[at] : partsById.get(component.objectId);
      this.#place(component, document, index, {
        name: part?.name,
        filament: part?.filament ?? filament,
        helper: part?.helper ?? helper,
      });
    });
    this.#ancestors.delete(object);
  }

  #show(node: ModelNode, object: SourceObject, document: ModelDocument, from: number, to: number, settings: Settings): void {
    const { filaments } = this.project;
    const filament = filaments[settings.filament! - 1] ?? filaments[0];
    const { paint, properties } = object.mesh!;
    // Only where triangles differ is the filament's colour a part of the geometry.
    const key = `${from} ${to} ${paint.size || properties.length ? filament : ''}`;
    const shapes = cached(this.#shapes, object, () => new Map<string, Shape | undefined>());
    if (!shapes.has(key)) {
      const looks = cached(this.#looks, document, () => new Looks(document));
      try {
        const shape = shapeOf(object, from, to, { looks, textures: this.textures, filaments, filament });
        if (shape.problem) this.report(`"${node.name}" is drawn without its colours: ${shape.problem}`);
        shapes.set(key, shape);
      } catch (error) {
        this.report(`"${node.name}" is left out: ${messageOf(error)}`);
        shapes.set(key, undefined);
      }
    }
    const shape = shapes.get(key);
    if (!shape) return;
    node.primitives = shape.surfaces.map(({ primitive }) => primitive);
    checkCount((this.#triangles += node.primitives.reduce(addTriangles, 0)), MAX_TRIANGLES, 'triangles or more');
    cached(this.uses, shape, () => []).push({ node, color: shape.color ?? filament });
    if (settings.helper) Object.assign(node, { type: settings.helper, onRequest: true });
    if (settings.helper === NEGATIVE) this.ignored.add('negative volumes');
  }
}

const addTriangles = (sum: number, { indices, positions }: Primitive): number =>
  sum + (indices?.length ?? positions.length / 3) / 3;
