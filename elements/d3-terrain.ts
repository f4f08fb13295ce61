import { contours } from '../src/data/contours.js';
import type { Geometry } from '../src/geometry/geometry.js';
import { perItem } from '../src/geometry/mesh.js';
import { unshared } from '../src/math/arrays.js';
import type { Vec3 } from '../src/math/types.js';
import { LOOK } from '../src/scene/changes.js';
import { heightAt } from '../src/terrain/clamping.js';
import { fieldOfImage, HeightField, MAX_HEIGHTS } from '../src/terrain/height-field.js';
import { withHeights, withOwnValues } from '../src/terrain/values.js';
import { dataList } from '../src/values/data-lists.js';
import { type Kind, numberWhere } from '../src/values/kinds.js';
import { isList, isSeparator, readNumbers } from '../src/values/numbers.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { dataAttributes } from './core/data-attributes.js';
import { GEOMETRY, POINT_COLORS } from './core/dirty.js';
import { image, pictureOf } from './core/images.js';
import { endLease } from './core/leases.js';
import { D3Shape } from './core/shape.js';
import { decodePngHeights } from './ground/png-heights.js';

const list = dataList(1, 'heights', MAX_HEIGHTS);
const writtenColumns = new WeakMap<Float64Array, number>();

/** The length of all rows but empty ones, if there are several and they are alike. */
function commonLength(lengths: number[]): number | undefined {
  const rows = lengths.filter(Boolean);
  return rows.length > 1 && rows[0] > 1 && rows.every((length) => length === rows[0]) ? rows[0] : undefined;
}

/** The length of the rows in which heights were written: as inner arrays, as lines or in brackets, or else between commas. */
function rowLength(value: unknown): number | undefined {
  if (typeof value !== 'string')
    return Array.isArray(value) && isList(value.find((row) => row != null))
      ? commonLength(value.map((row) => (row == null ? 0 : readNumbers(row, { gaps: true })!.length)))
      : undefined;
  const [lines, groups] = [[0], [0]];
  for (let at = 0, apart = true; at < value.length; at++) {
    const letter = value[at];
    const wasApart = apart;
    apart = isSeparator(value.charCodeAt(at));
    if (letter === ',') groups.push(0);
    else if (letter === '\n' || letter === ';' || letter === ']') lines.push(0);
    else if (wasApart && !apart) {
      lines[lines.length - 1]++;
      groups[groups.length - 1]++;
    }
  }
  return commonLength(lines) ?? commonLength(groups);
}

const heights: Kind<Float64Array> = {
  ...list,
  read(value) {
    const numbers = list.read(value);
    const columns = numbers && rowLength(value);
    // A square is the default.
    if (!columns || columns * columns === numbers.length) return numbers;
    // The property would replace a list that shares its buffer.
    const own = unshared(numbers);
    writtenColumns.set(own, columns);
    return own;
  },
};

const columns = numberWhere('a whole number, 2 or more', (value) => Number.isInteger(value) && value > 1);

const attributes = {
  src: { kind: image, dirties: GEOMETRY, doc: 'A height image, from black at 0 to white at 1. A PNG keeps its 16 bits.' },
  heights: { kind: heights, dirties: GEOMETRY, doc: 'Rows of heights, the first at -z. They are used instead of `src`.' },
  columns: {
    kind: columns,
    dirties: GEOMETRY,
    doc: 'How many heights make a row. Default: as they are written, or else a square.',
  },
  values: {
    kind: dataList(1, 'values', MAX_HEIGHTS),
    dirties: POINT_COLORS,
    doc: 'A number for each height, which `colormap` colours it by. Default: under a `colormap`, its heights.',
  },
  value: { ...dataAttributes.value, dirties: LOOK | POINT_COLORS },
  contours: {
    kind: contours,
    dirties: POINT_COLORS,
    doc: 'An interval, or levels, at which to draw iso-lines of `values`, or else of its heights.',
  },
};

/** Ground from a grid of heights, centred over the x and z of `size`, with each height times its y. */
export class D3Terrain extends withAttributes(D3Shape, attributes) {
  #field?: HeightField;

  override geometry(): Geometry | null {
    const field = (this.#field ??= this.#readField());
    if (!field) return null;
    const { value, contours } = this.parsed;
    const values = perItem(
      (problem) => reportError(this, problem),
      [field.heights.length, 'heights'],
      'values',
      this.parsed.values,
    );
    return values ? withOwnValues(field, values, contours) : withHeights(field, contours, value === null);
  }

  /** @internal */
  override commit(bits: number): void {
    if (bits & GEOMETRY) this.#field = undefined;
    super.commit(bits & POINT_COLORS ? bits | GEOMETRY : bits);
  }

  /** @internal */
  override get contentSize(): Vec3 {
    const { size } = this.parsed;
    return [size[0], size[1] * (this.#field?.relief ?? 1), size[2]];
  }

  #readField(): HeightField | undefined {
    const { heights, columns } = this.parsed;
    if (heights) {
      endLease(this, 'src');
      return new HeightField(heights, columns ?? writtenColumns.get(heights) ?? Math.round(Math.sqrt(heights.length)));
    }
    const picture = pictureOf(this, 'src', decodePngHeights);
    if (!picture || picture instanceof HeightField) return picture ?? undefined;
    const { data, width, height } = picture.pixels();
    return fieldOfImage(data, width, height, 255);
  }

  /** @internal */
  override leave(): void {
    this.#field = undefined;
    super.leave();
  }

  /** The y of its surface, in its parent's space like `position`. Null beyond its edge, in a hole, or until it has loaded into a scene. @public */
  heightAt(x: number, z: number): number | null {
    this.sceneHost?.flush();
    return this.sceneHost && heightAt(this.sceneHost.store, this.storeRow, +x, +z);
  }
}

define('d3-terrain', D3Terrain);
