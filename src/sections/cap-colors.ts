// What a cap takes from the colours and values of its solid.
import { offsetOf } from '../data/values.js';
import { meshOf, type Shape } from '../instances/repeated.js';
import { packColor, unpackColor, WHITE } from '../values/color.js';
import type { Cap } from './section.js';
import { keyOfPoint } from './slice.js';

const meanOf = (vertices: readonly number[], read: (vertex: number) => number): number =>
  vertices.reduce((sum, vertex) => sum + read(vertex), 0) / vertices.length;

/** Its copy's colour, times the mean of the vertices round it. */
export function tintOf(shape: Shape, { rings: [{ vertices }], index }: Cap): number {
  const { colors } = meshOf(shape);
  const own = ('one' in shape && !shape.copies.values && shape.copies.colors?.[index!]) || WHITE;
  if (!colors) return own;
  const [r, g, b] = unpackColor(own).map(
    (part, at) => (part * meanOf(vertices!, (vertex) => (colors[vertex] >>> (at * 8)) & 255)) / 255,
  );
  return packColor(r, g, b, 1);
}

/** Gives the offset of the value at each corner. One that is from another piece, or where rings cross, takes any of the others. */
export function valuesOf(shape: Shape, { rings: [{ values }], index }: Cap): (x: number, y: number) => number {
  const ofCopies = 'one' in shape && shape.copies.values;
  if (ofCopies) return () => offsetOf(ofCopies.list[index!], ofCopies.origin);
  if (!values) return () => 0;
  const [any] = values.values();
  return (x, y) => offsetOf(values.get(keyOfPoint(x, y)) ?? any, shape.values!.origin);
}
