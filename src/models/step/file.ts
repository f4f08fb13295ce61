// An index of a STEP file's entities, each parsed only when it is asked for. Geometry never is: it goes to the library as text.
import { cached } from '../../math/arrays.js';
import { schemaOf, wholeText } from '../exchange-file.js';
import type { Bytes } from '../types.js';
import { unescapeString } from './strings.js';

/** An enumeration is its name in dots. A typed value, such as `LENGTH_MEASURE(2.)`, is its value. */
export type Value = number | string | null | { ref: number } | Value[];

export interface Entity {
  readonly id: number;
  /** Empty for a complex entity, which has several. */
  readonly type: string;
  /** For a complex entity, each of its types has the attributes that it adds. */
  readonly parts: ReadonlyMap<string, Value[]>;
}

/** The application protocols for mechanical design, and the others that hold the same geometry. */
const SCHEMAS =
  /^(AP_?2\d\d|AUTOMOTIVE_DESIGN|CONFIG(URATION)?_CONTROL|CCD_|STRUCTURAL_ANALYSIS|ELECTRONIC_ASSEMBLY|PLANT_SPATIAL|SHIP_)/i;
const TOKEN = /'[^']*(?:''[^']*)*'|#\d+|\.\w+\.|[-+]?[\d.]+(?:E[-+]?\d+)?|\w+|[()$*]/g;
const REFERENCE = /'[^']*'|#(\d+)/g;

export const listOf = (value: Value | undefined): Value[] => (Array.isArray(value) ? value : []);
export const idOf = (value: Value | undefined): number => (value as { ref?: number } | null)?.ref ?? NaN;

/** A name or a description, unless it is one of the ways to write none. */
export const textOf = (value: Value | undefined): string | undefined =>
  typeof value === 'string' && !/^(none|\/null)?$/i.test(value.trim()) ? value.trim() : undefined;

/** An entity's attributes in order. `types`, from the most general, say which to take of a complex one. */
export const fieldsOf = ({ type, parts }: Entity, ...types: string[]): Value[] =>
  type ? parts.get(type)! : types.flatMap((each) => parts.get(each) ?? []);

function parse(id: number, text: string): Entity {
  const parts = new Map<string, Value[]>();
  const open: { name?: string; values: Value[] }[] = [];
  const tokens = (text.match(TOKEN) ?? []).slice(1);
  const isComplex = tokens[0] === '(';
  let name: string | undefined;
  for (const token of isComplex ? tokens.slice(1, -1) : tokens) {
    const values = open.at(-1)?.values;
    if (token === '(') open.push({ name, values: [] });
    else if (token === ')' && values) {
      const closed = open.pop()!.name;
      if (open.length) open.at(-1)!.values.push(closed ? (values[0] ?? null) : values);
      else parts.set(closed ?? '', values);
    } else if (token[0] === "'") values?.push(unescapeString(token.slice(1, -1)));
    else if (token[0] === '#') values?.push({ ref: +token.slice(1) });
    else if (token === '$' || token === '*') values?.push(null);
    else if (/^\.[A-Z]/.test(token)) values?.push(token);
    else if (/^[-+.\d]/.test(token)) values?.push(+token);
    name = /^[A-Z]/.test(token) ? token : undefined;
  }
  if (open.length || !parts.size) throw new Error(`#${id} is damaged`);
  return { id, type: isComplex ? '' : [...parts.keys()][0], parts };
}

export class StepFile {
  /** Each entity's statement, without its semicolon. */
  readonly #statements = new Map<number, string>();
  readonly #idsByType = new Map<string, number[]>();
  readonly #entities = new Map<number, Entity>();
  readonly #users = new Map<string, Map<number, Entity[]>>();

  /** Throws if the file is cut short, which the library may not notice, or is of a schema that holds no such shapes. */
  constructor(bytes: Bytes) {
    const schema = schemaOf(bytes);
    if (schema === undefined) throw new Error('it is not a STEP file');
    const text = wholeText(bytes);
    if (schema && !SCHEMAS.test(schema)) throw new Error(`its schema is "${schema}"; expected AP203, AP214 or AP242`);
    this.#index(text);
  }

  #index(text: string): void {
    let [start, ended, last] = [0, false, 0];
    for (const { 0: token, index } of text.matchAll(/'[^']*'?|;/g)) {
      if (token !== ';') continue;
      const statement = text.slice(start, index);
      start = index + 1;
      const head = /^\s*#(\d+)\s*=\s*(\w*)/.exec(statement);
      if (!head) {
        if ((ended = /^\s*END-ISO/.test(statement))) break;
        continue;
      }
      this.#statements.set((last = +head[1]), statement);
      for (const type of head[2] ? [head[2]] : new Set(statement.replace(/'[^']*'/g, '').match(/\b[A-Z]\w*(?=\s*\()/g)))
        cached(this.#idsByType, type, () => []).push(last);
    }
    if (!ended && !/^\s*END-ISO/.test(text.slice(start)))
      throw new Error(`it is damaged: a quote or a comment is not closed${last ? `, by #${last}` : ''}`);
  }

  statement(id: number): string {
    const statement = this.#statements.get(id);
    if (statement === undefined) throw new Error(Number.isNaN(id) ? 'a reference is missing' : `#${id} is missing from the file`);
    return statement;
  }

  /** The entity that an attribute refers to. */
  at(value: Value | undefined): Entity {
    const id = idOf(value);
    return cached(this.#entities, id, () => parse(id, this.statement(id)));
  }

  /** The attributes of the simple entity that an attribute refers to. */
  fieldsAt(value: Value | undefined): Value[] {
    return fieldsOf(this.at(value));
  }

  idsOf(type: string): number[] {
    return this.#idsByType.get(type) ?? [];
  }

  all(...types: string[]): Entity[] {
    return [...new Set(types.flatMap((type) => this.idsOf(type)))].map((ref) => this.at({ ref }));
  }

  /** The entities of a type whose attribute at `index` refers to `id`, or is a list that does. */
  usersOf(id: number, type: string, index: number): Entity[] {
    const table = cached(this.#users, `${type} ${index}`, () => {
      const users = new Map<number, Entity[]>();
      for (const user of this.all(type))
        for (const value of [fieldsOf(user, type)[index]].flat()) cached(users, idOf(value), () => []).push(user);
      return users;
    });
    return table.get(id) ?? [];
  }

  /** These entities, and all that they need. */
  closure(ids: Iterable<number>): Set<number> {
    const found = new Set(ids);
    for (const id of found) for (const [, ref] of this.statement(id).matchAll(REFERENCE)) if (ref) found.add(+ref);
    return found;
  }
}
