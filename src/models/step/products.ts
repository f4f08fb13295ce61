// A STEP file's products and what each is made of. The library flattens all but two levels of this, and repeats each part's triangles.
import { cached } from '../../math/arrays.js';
import type { Vec4 } from '../../math/types.js';
import { messageOf } from '../../message.js';
import { type Entity, fieldsOf, idOf, listOf, type StepFile, textOf, type Value } from './file.js';
import { contextOf, endsOf, inverse, itemsOf, mapping, type Matrix, relationMatrix } from './placements.js';
import { identityOf, propertiesOf } from './properties.js';
import { type Override, Styles } from './styles.js';

/** One solid or named surface, or the other surfaces of a representation. It is triangulated once, however often it occurs. */
export interface Body {
  readonly products: Products;
  readonly items: number[];
  readonly context: number;
  readonly name?: string;
  /** For errors. */
  readonly label: string;
  readonly color?: Vec4;
  readonly overrides: Override[];
}

export interface Occurrence {
  /** A PRODUCT_DEFINITION, or a representation that has none. */
  readonly of: Entity;
  readonly id?: number;
  readonly name?: string;
  readonly matrix?: Matrix;
  readonly color?: Vec4;
}

export interface Product {
  /** For errors. */
  label: string;
  name?: string;
  partNumber?: string;
  properties?: object;
  color?: Vec4;
  readonly overrides: Override[];
  readonly bodies: Body[];
  readonly occurrences: Occurrence[];
  /** The file that holds its shape, if this one does not. */
  path?: string;
  isTessellated?: boolean;
}

const DEFINITIONS = ['PRODUCT_DEFINITION', 'PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS'];
const OCCURRENCE = 'NEXT_ASSEMBLY_USAGE_OCCURRENCE';
const SOLIDS = ['MANIFOLD_SOLID_BREP', 'BREP_WITH_VOIDS', 'FACETED_BREP'];
const SOLID = /SOLID|BREP/;
const SURFACE = /SURFACE_MODEL|FACE\b|_SHELL|_SURFACE_(SET|WITH)/;
/** The library does not read these. A file often has them beside the exact shape. */
const TESSELLATED = /TESSELLATED|TRIANGULATED/;
const WIRE = /CURVE|WIRE|LINE\b/;

const isDefinition = ({ parts }: Entity): boolean => DEFINITIONS.some((type) => parts.has(type));

/** Materials and documents are products too. */
export const hasShape = ({ bodies, occurrences, path }: Product): boolean => !!(bodies.length || occurrences.length || path);

export class Products {
  readonly styles: Styles;
  readonly #products = new Map<number, Product>();
  readonly #bodies = new Map<string, Body>();
  /** The PRODUCT_DEFINITION of each representation that has one. */
  readonly #owners = new Map<number, Entity>();
  /** For each representation, the relationships that join it to others within one product. */
  readonly #relations = new Map<number, Entity[]>();

  constructor(
    readonly file: StepFile,
    readonly report: (problem: string) => void,
    readonly ignored: Set<string>,
  ) {
    this.styles = new Styles(file, (error) => report(`a colour is left out: ${messageOf(error)}`));
    if (['DRAUGHTING_CALLOUT', 'ANNOTATION_PLANE'].some((type) => file.idsOf(type).length)) ignored.add('annotations');
    for (const definition of file.all(...DEFINITIONS))
      for (const shape of this.#shapesOf(definition.id)) this.#owners.set(idOf(shape), definition);
    for (const relation of file.all('SHAPE_REPRESENTATION_RELATIONSHIP')) {
      if (file.usersOf(relation.id, 'CONTEXT_DEPENDENT_SHAPE_REPRESENTATION', 0).length) continue;
      for (const end of endsOf(relation)) cached(this.#relations, idOf(end), () => []).push(relation);
    }
  }

  /** The products that are part of no other. A file with no products has its representations instead. */
  roots(): Entity[] {
    const { file } = this;
    const definitions = file.all(...DEFINITIONS);
    const all = definitions.length
      ? definitions
      : file.all('ADVANCED_BREP_SHAPE_REPRESENTATION', 'MANIFOLD_SURFACE_SHAPE_REPRESENTATION');
    const used = new Set(all.flatMap((each) => this.at(each).occurrences.map(({ of }) => of)));
    const roots = all.filter((each) => !used.has(each));
    if (all.length && !roots.length) throw new Error(`the assembly ${this.at(all[0]).label} is inside itself`);
    // A link that has lost its subject would otherwise take a part away in silence.
    for (const shape of file.all('PRODUCT_DEFINITION_SHAPE'))
      this.#attempt('a part', () => file.at(fieldsOf(shape, 'PROPERTY_DEFINITION')[2]));
    for (const link of file.all('SHAPE_DEFINITION_REPRESENTATION')) this.#attempt('a part', () => file.at(fieldsOf(link)[0]));
    for (const use of file.all(OCCURRENCE)) this.#attempt('a part', () => file.at(fieldsOf(use)[3]));
    return roots;
  }

  /** Whether the file has a solid that is in none of these bodies. */
  hasOtherSolids(bodies: Body[]): boolean {
    const shown = new Set(bodies.flatMap(({ items }) => items));
    return SOLIDS.some((type) => this.file.idsOf(type).some((id) => !shown.has(id)));
  }

  at(entity: Entity): Product {
    return cached(this.#products, entity.id, () => {
      const product: Product = { label: `#${entity.id}`, overrides: [], bodies: [], occurrences: [] };
      if (isDefinition(entity)) this.#readDefinition(product, entity);
      else this.#attempt(product.label, () => this.#readShapes(product, [{ ref: entity.id }], entity));
      if (product.isTessellated) this.ignored.add('tessellated shapes');
      if (product.isTessellated && !hasShape(product))
        this.report(`${product.label} is left out: its shape is tessellated; export it with exact geometry (B-rep)`);
      return product;
    });
  }

  #attempt(label: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.report(`${label} is left out: ${messageOf(error)}`);
    }
  }

  /** The representations of a definition or an occurrence; or, if it has none, those of its aspects. */
  #shapesOf(id: number): Value[] {
    const users = (entities: { id: number }[], type: string, index: number): Entity[] =>
      entities.flatMap((each) => this.file.usersOf(each.id, type, index));
    const shapes = users([{ id }], 'PRODUCT_DEFINITION_SHAPE', 2);
    const own = users(shapes, 'SHAPE_DEFINITION_REPRESENTATION', 0);
    const aspects = own.length ? [] : users(users(shapes, 'SHAPE_ASPECT', 2), 'PROPERTY_DEFINITION', 2);
    return [...own, ...users(aspects, 'SHAPE_DEFINITION_REPRESENTATION', 0)].map((link) => fieldsOf(link)[1]);
  }

  #readDefinition(product: Product, definition: Entity): void {
    const { file } = this;
    this.#attempt(
      `the name of #${definition.id}`,
      () => ({ name: product.name, partNumber: product.partNumber } = identityOf(file, definition)),
    );
    if (product.name) product.label = `"${product.name}"`;
    const { label } = product;
    this.#attempt(`what is said of ${label}`, () => (product.properties = propertiesOf(file, definition)));
    const uses = file.usersOf(definition.id, OCCURRENCE, 3);
    // Older files place a part by mapping its representation, in the assembly's or in one of the occurrence's own.
    const shapes = [definition, ...uses].flatMap(({ id }) => this.#shapesOf(id));
    this.#attempt(`the shape of ${label}`, () => this.#readShapes(product, shapes, definition));
    const mapped = new Set(product.occurrences.map(({ of }) => of));
    for (const use of uses) this.#attempt(`a part of ${label}`, () => this.#readUse(product, use, mapped));
    if (!hasShape(product)) this.#attempt(`the file of ${label}`, () => (product.path = this.#pathOf(definition)));
  }

  #readUse(product: Product, use: Entity, mapped: Set<Entity>): void {
    const { file } = this;
    const [, name, , assembly, part] = fieldsOf(use);
    const of = file.at(part);
    const [placing] = file
      .usersOf(use.id, 'PRODUCT_DEFINITION_SHAPE', 2)
      .flatMap(({ id }) => file.usersOf(id, 'CONTEXT_DEPENDENT_SHAPE_REPRESENTATION', 1));
    if (!placing && mapped.has(of)) return;
    const relation = placing && file.at(fieldsOf(placing)[0]);
    const matrix = relation && relationMatrix(file, relation);
    // The part's representation should come first, and often does not.
    const [first, second] = relation ? endsOf(relation).map((end) => this.#owners.get(idOf(end))?.id) : [];
    const isReversed = first === idOf(assembly) || (second === of.id && first !== of.id);
    product.occurrences.push({ of, id: use.id, name: textOf(name), matrix: matrix && isReversed ? inverse(matrix) : matrix });
  }

  /** Adds these representations, and those that are joined to them. */
  #readShapes(product: Product, first: Value[], owner: Entity): void {
    const [ids, seen] = [new Set(first.map(idOf)), new Set<number>()];
    for (const id of ids) {
      const shape = this.file.at({ ref: id });
      product.color ??= this.styles.colorOf(id);
      product.overrides.push(...this.styles.overridesOf(id));
      this.#readItems(product, shape, seen);
      for (const relation of this.#relations.get(id) ?? []) {
        const ends = endsOf(relation).map(idOf);
        const other = ends[0] === id ? ends[1] : ends[0];
        if ((this.#owners.get(other) ?? owner) !== owner) continue;
        const matrix = relationMatrix(this.file, relation);
        if (!matrix) ids.add(other);
        else if (id === ends[1]) product.occurrences.push({ of: this.file.at({ ref: other }), matrix });
        else if (this.#owners.has(id)) product.occurrences.push({ of: this.file.at({ ref: other }), matrix: inverse(matrix) });
      }
    }
  }

  #readItems(product: Product, shape: Entity, seen: Set<number>): void {
    const { label } = product;
    const context = idOf(contextOf(shape));
    const addBody = (items: number[], name?: string): void => {
      // One colour stands for loose surfaces only if there is one of them. Otherwise the library gives each its own.
      const [color, overrides] =
        items.length === 1 ? [this.styles.colorOf(items[0]), this.styles.overridesOf(items[0])] : [undefined, []];
      const body = {
        products: this,
        items,
        context,
        name,
        label: name && name !== product.name ? `"${name}" of ${label}` : label,
        color,
        overrides,
      };
      product.bodies.push(cached(this.#bodies, `${context} ${items}`, () => body));
    };
    const surfaces: number[] = [];
    for (const value of itemsOf(shape)) {
      if (seen.has(idOf(value))) continue;
      seen.add(idOf(value));
      this.#attempt(`a body of ${label}`, () => {
        const item = this.file.at(value);
        const name = textOf(fieldsOf(item, 'REPRESENTATION_ITEM')[0]);
        const members = item.type === 'GEOMETRIC_SET' ? listOf(fieldsOf(item)[1]).map((each) => this.file.at(each)) : [item];
        const types = members.flatMap(({ parts }) => [...parts.keys()]).join(' ');
        if (item.parts.has('MAPPED_ITEM')) {
          const { source, matrix } = mapping(this.file, item, shape);
          product.occurrences.push({ of: this.#owners.get(source.id) ?? source, matrix, color: this.styles.colorOf(item.id) });
        } else if (TESSELLATED.test(types)) product.isTessellated = true;
        else if (SOLID.test(types) || (name && SURFACE.test(types))) addBody([item.id], name);
        else if (SURFACE.test(types)) surfaces.push(item.id);
        else if (WIRE.test(types)) this.ignored.add('curves');
      });
    }
    if (surfaces.length) addBody(surfaces);
  }

  #pathOf(definition: Entity): string | undefined {
    const { file } = this;
    const documents = [
      ...this.#shapesOf(definition.id)
        .flatMap((shape) => file.usersOf(idOf(shape), 'PROPERTY_DEFINITION_REPRESENTATION', 1))
        .map((link) => file.fieldsAt(fieldsOf(link)[0])[2]),
      ...file.usersOf(definition.id, 'APPLIED_DOCUMENT_REFERENCE', 2).map((reference) => fieldsOf(reference)[0]),
      ...listOf(fieldsOf(definition, DEFINITIONS[1])[4]),
    ].filter((document) => file.at(document).type.startsWith('DOCUMENT'));
    // Writers differ in where they put the file's name.
    const names = documents.flatMap((document) => [
      ...file.usersOf(idOf(document), 'APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT', 3).map((each) => fieldsOf(each)[0]),
      ...file.fieldsAt(document).slice(0, 3),
    ]);
    const paths = names.flatMap((name) => textOf(name) ?? []);
    return paths.find((path) => /\.ste?p$/i.test(path)) ?? paths.find((path) => !/\.(pdf|docx?|txt)$/i.test(path));
  }
}
