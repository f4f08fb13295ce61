// Reads one `.model` file of a 3MF into lists. Nothing that it refers to is looked up yet.
import { List, Positions } from '../builder.js';
import type { Attributes, XmlReader } from './xml.js';

/** A build item or a component. */
export interface Placement {
  readonly objectId: number;
  /** The file that holds the object, if it is another. */
  readonly path?: string;
  readonly transform?: string;
  readonly properties: Record<string, string>;
}

export interface SourceMesh {
  readonly positions: Positions;
  /** In doubles, so that a bad index is kept to be named. */
  readonly indices: List<Float64Array>;
  /** `pid`, `p1`, `p2` and `p3` of each triangle, or NaN; up to the last that has any. */
  readonly properties: List<Float64Array>;
  /** By triangle: how a slicer has painted it. */
  readonly paint: Map<number, string>;
}

export interface SourceObject {
  readonly id: number;
  readonly name?: string;
  readonly type?: string;
  /** The property of triangles that have none, or NaN. */
  readonly pid: number;
  readonly pindex: number;
  readonly properties: Record<string, string>;
  readonly components: Placement[];
  mesh?: SourceMesh;
}

/** A texture, or a group of properties such as a `colorgroup`. */
export interface Resource {
  readonly kind: string;
  readonly attributes: Attributes;
  readonly items: Attributes[];
}

const METRES: Record<string, number | undefined> = {
  micron: 1e-6,
  millimeter: 0.001,
  centimeter: 0.01,
  inch: 0.0254,
  foot: 0.3048,
  meter: 1,
};
const SUPPORTED = /^http:\/\/schemas\.microsoft\.com\/3dmanufacturing\/(core|material|production)\//;
/** Extensions of the standard, unlike a slicer's own, may change a shape. */
const STANDARD = /^http:\/\/schemas\.(microsoft\.com\/3dmanufacturing|3mf\.io)\//;
const GROUPS = ['basematerials', 'colorgroup', 'texture2d', 'texture2dgroup', 'compositematerials', 'multiproperties'];

const prefixed = (attributes: Attributes, name: string): string | undefined =>
  attributes[Object.keys(attributes).find((key) => key.endsWith(`:${name}`)) ?? ''];

function identityOf(attributes: Attributes): Record<string, string> {
  const [partNumber, uuid] = [attributes.partnumber, prefixed(attributes, 'UUID')];
  return { ...(partNumber && { partNumber }), ...(uuid && { uuid }) };
}

export class ModelDocument implements XmlReader {
  /** The length of its unit, if it states one. */
  metres?: number;
  readonly metadata: Record<string, string> = {};
  readonly objects = new Map<number, SourceObject>();
  readonly resources = new Map<number, Resource>();
  readonly items: Placement[] = [];
  /** Of the other files that hold its parts. */
  readonly paths = new Set<string>();
  readonly ignored = new Set<string>();

  #root?: Attributes;
  #object?: SourceObject;
  #resource?: Resource;
  /** Where metadata goes now. */
  #properties = this.metadata;
  /** How deep it is inside an element of an extension that we lack. */
  #skipping = 0;

  constructor(readonly path: string) {}

  open(name: string, attributes: Attributes): ((text: string) => void) | void {
    if (!this.#root) return this.#openModel(name, attributes);
    if (this.#skipping || !this.#isSupported(name, attributes)) return void this.#skipping++;
    const mesh = this.#object?.mesh;
    const tag = name.slice(name.indexOf(':') + 1);
    switch (tag) {
      case 'vertex':
        return mesh?.positions.add(+(attributes.x || NaN), +(attributes.y || NaN), +(attributes.z || NaN));
      case 'triangle':
        return mesh && addTriangle(mesh, attributes);
      case 'object':
        return this.#openObject(attributes);
      case 'mesh':
        if (this.#object) this.#object.mesh = emptyMesh();
        return;
      case 'item':
      case 'component': {
        const { objectid, transform } = attributes;
        const properties = identityOf(attributes);
        const placement = { objectId: Number(objectid), path: prefixed(attributes, 'path'), transform, properties };
        if (placement.path) this.paths.add(placement.path);
        if (tag === 'item') this.#properties = properties;
        return void (tag === 'item' ? this.items : this.#object?.components)?.push(placement);
      }
      case 'metadata':
      case 'setting':
        return (text) => void (text && (this.#properties[attributes.name ?? attributes.key ?? ''] = text));
      default:
        if (attributes.displaypropertiesid) this.ignored.add('display properties');
        if (!GROUPS.includes(tag)) return void this.#resource?.items.push(attributes);
        this.resources.set(Number(attributes.id), (this.#resource = { kind: tag, attributes, items: [] }));
    }
  }

  close(name: string): void {
    if (this.#skipping) return void this.#skipping--;
    const tag = name.slice(name.indexOf(':') + 1);
    if (tag === this.#resource?.kind) this.#resource = undefined;
    if (tag === 'object') this.#object = undefined;
    if (tag === 'object' || tag === 'item') this.#properties = this.metadata;
  }

  #openModel(name: string, attributes: Attributes): void {
    const { unit, requiredextensions = '' } = (this.#root = attributes);
    if (!/(^|:)model$/.test(name)) throw new Error(`"${this.path}" holds <${name}>; expected <model>`);
    if (unit && typeof (this.metres = METRES[unit.trim().toLowerCase()]) !== 'number')
      throw new Error(`its unit is "${unit}"; expected one of ${Object.keys(METRES).join(', ')}`);
    for (const prefix of requiredextensions.match(/\S+/g) ?? []) {
      const extension = attributes[`xmlns:${prefix}`] ?? prefix;
      if (!SUPPORTED.test(extension)) throw new Error(`it requires the extension ${extension}, which is not supported`);
    }
  }

  #isSupported(name: string, attributes: Attributes): boolean {
    const colon = name.indexOf(':');
    if (colon < 0) return true;
    const declaration = `xmlns:${name.slice(0, colon)}`;
    const namespace = attributes[declaration] ?? this.#root![declaration];
    if (!namespace || SUPPORTED.test(namespace)) return true;
    if (STANDARD.test(namespace)) this.ignored.add(namespace);
    return false;
  }

  #openObject(attributes: Attributes): void {
    const { name, type, pid, pindex = 0 } = attributes;
    const id = Number(attributes.id);
    const properties = (this.#properties = identityOf(attributes));
    this.#object = { id, name: name?.trim(), type, pid: Number(pid), pindex: Number(pindex), properties, components: [] };
    this.objects.set(id, this.#object);
  }
}

const emptyMesh = (): SourceMesh => ({
  positions: new Positions(),
  indices: new List(Float64Array),
  properties: new List(Float64Array),
  paint: new Map(),
});

function addTriangle({ indices, properties, paint }: SourceMesh, attributes: Attributes): void {
  const triangle = indices.length / 3;
  indices.push(+(attributes.v1 || NaN));
  indices.push(+(attributes.v2 || NaN));
  indices.push(+(attributes.v3 || NaN));
  const { pid, p1 } = attributes;
  if (pid || p1) {
    while (properties.length < triangle * 4) properties.push(NaN);
    for (const field of [pid, p1, attributes.p2, attributes.p3]) properties.push(+(field || NaN));
  }
  const painted = attributes.paint_color ?? attributes['slic3rpe:mmu_segmentation'];
  if (painted) paint.set(triangle, painted);
}
