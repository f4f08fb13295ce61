// The colours of bodies and of single occurrences, and their transparency. The library gives those of faces.
import { cached } from '../../math/arrays.js';
import type { Vec4 } from '../../math/types.js';
import { type Entity, fieldsOf, idOf, listOf, type StepFile, type Value } from './file.js';

/** A colour for what lies within all of these occurrences. */
export interface Override {
  readonly within: number[];
  readonly color: Vec4;
}

/** In the order of their bits: red, green, blue. */
const NAMED = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const CONTEXTUAL = 'CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM';

export class Styles {
  readonly #file: StepFile;
  /** By what they style. Those that override come later. */
  readonly #styled = new Map<number, Entity[]>();
  readonly #overrides = new Map<number, Override[]>();

  constructor(file: StepFile, report: (problem: unknown) => void) {
    this.#file = file;
    for (const styled of file.all('STYLED_ITEM', 'OVER_RIDING_STYLED_ITEM', CONTEXTUAL).filter(({ type }) => type)) {
      try {
        this.#add(styled);
      } catch (error) {
        report(error);
      }
    }
  }

  #add(styled: Entity): void {
    const [, styles, item, , path] = fieldsOf(styled);
    this.#file.closure(listOf(styles).map(idOf));
    const contexts = [...listOf(path), ...listOf(styles).flatMap((style) => this.#file.fieldsAt(style)[1] ?? [])];
    const within = contexts.flatMap((context) => this.#occurrenceOf(context) ?? []);
    const color = within.length ? this.#colorIn(styled) : undefined;
    if (color) cached(this.#overrides, idOf(item), () => []).push({ within, color });
    if (!within.length) cached(this.#styled, idOf(item), () => []).push(styled);
  }

  /** A style's context is an occurrence, the relationship that places one, or a representation that stands for one. */
  #occurrenceOf(context: Value): number | undefined {
    const file = this.#file;
    if (file.at(context).type === 'NEXT_ASSEMBLY_USAGE_OCCURRENCE') return idOf(context);
    const [placing] = file.usersOf(idOf(context), 'CONTEXT_DEPENDENT_SHAPE_REPRESENTATION', 0);
    const [standing] = file.usersOf(idOf(context), 'SHAPE_DEFINITION_REPRESENTATION', 1);
    const shape = placing ? fieldsOf(placing)[1] : standing && fieldsOf(standing)[0];
    const subject = shape && file.at(file.fieldsAt(shape)[2]);
    return subject && subject.type === 'NEXT_ASSEMBLY_USAGE_OCCURRENCE' ? subject.id : undefined;
  }

  /** The colour of a style's surfaces, as sRGB. */
  #colorIn(styled: Entity): Vec4 | undefined {
    const under = (ids: number[]): Entity[] => [...this.#file.closure(ids)].map((ref) => this.#file.at({ ref }));
    const assigned = listOf(fieldsOf(styled)[1]).flatMap((style) => listOf(this.#file.fieldsAt(style)[0]).map(idOf));
    const surfaces = under(assigned.filter(Number.isFinite)).filter(({ type }) => type === 'SURFACE_STYLE_USAGE');
    const entities = under(surfaces.map(({ id }) => id));
    const fields = (type: string) => entities.find((entity) => entity.type === type)?.parts.get(type);
    const bits = NAMED.indexOf(String(fields('DRAUGHTING_PRE_DEFINED_COLOUR')?.[0]).toLowerCase());
    const rgb = fields('COLOUR_RGB')?.slice(-3) ?? (bits < 0 ? undefined : [bits & 1, (bits >> 1) & 1, bits >> 2]);
    const color = rgb && [...rgb.map(Number), 1 - Number(fields('SURFACE_STYLE_TRANSPARENT')?.[0] ?? 0)];
    return color?.length === 4 && color.every(Number.isFinite) ? (color as unknown as Vec4) : undefined;
  }

  /** The styles of an entity, wherever it occurs. */
  of(id: number): Entity[] {
    return this.#styled.get(id) ?? [];
  }

  colorOf(id: number): Vec4 | undefined {
    return this.of(id).reduce<Vec4 | undefined>((color, styled) => this.#colorIn(styled) ?? color, undefined);
  }

  overridesOf(id: number): Override[] {
    return this.#overrides.get(id) ?? [];
  }
}
