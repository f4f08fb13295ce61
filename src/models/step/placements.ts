// The matrices that place one representation in another, in metres.
import { mat4, vec3 } from 'gl-matrix';
import { zUpMatrix } from '../builder.js';
import { type Entity, fieldsOf, idOf, listOf, type StepFile, type Value } from './file.js';
import { metresOf } from './units.js';

/** Plain arrays, since gl-matrix's own would be of single precision. */
export type Matrix = number[];

export const IDENTITY = mat4.identity([]) as Matrix;
const TO_Y_UP = zUpMatrix(1);
const FROM_Y_UP = mat4.transpose([], TO_Y_UP);
const OPERATOR = [
  'REPRESENTATION_ITEM',
  'FUNCTIONALLY_DEFINED_TRANSFORMATION',
  'CARTESIAN_TRANSFORMATION_OPERATOR',
  'CARTESIAN_TRANSFORMATION_OPERATOR_3D',
];

export const times = (a: Matrix, b: ArrayLike<number>): Matrix => mat4.multiply([], a, b as Matrix) as Matrix;
export const inverse = (matrix: Matrix): Matrix => (mat4.invert([], matrix) ?? [NaN]) as Matrix;

export const itemsOf = (shape: Entity): Value[] => listOf(fieldsOf(shape, 'REPRESENTATION')[1]);
export const contextOf = (shape: Entity): Value => fieldsOf(shape, 'REPRESENTATION')[2];
/** The two representations that a relationship joins. */
export const endsOf = (relation: Entity): Value[] => [2, 3].map((at) => fieldsOf(relation, 'REPRESENTATION_RELATIONSHIP')[at]);

/** The axes that an AXIS2_PLACEMENT_3D or a CARTESIAN_TRANSFORMATION_OPERATOR_3D of `shape` gives. */
function frameOf(file: StepFile, item: Value, shape: Entity): Matrix {
  const vector = (value: Value) =>
    value ? [0, 1, 2].map((axis) => Number(listOf(file.fieldsAt(value)[1])[axis] ?? 0)) : undefined;
  const entity = file.at(item);
  const fields = fieldsOf(entity, ...OPERATOR);
  const isOperator = entity.parts.has(OPERATOR[3]);
  const [first, second, origin, scale, third] = isOperator ? fields.slice(-5) : [fields[3], null, fields[1], null, fields[2]];

  const z = vec3.normalize([], vector(third) ?? [0, 0, 1]);
  const across = [vector(first) ?? [1, 0, 0], [1, 0, 0], [0, 1, 0]].map((x) => vec3.cross([], z, vec3.normalize([], x)));
  const y = vec3.normalize([], across.find((each) => vec3.length(each) > 1e-9) ?? [NaN, NaN, NaN]);
  const x = vec3.cross([], y, z);
  if (vec3.dot(vector(second) ?? y, y) < 0) vec3.negate(y, y);
  const place = vec3.scale([], vector(origin) ?? [0, 0, 0], metresOf(file, contextOf(shape)));
  return [...[x, y, z].flatMap((axis) => [...vec3.scale([], axis, Number(scale ?? 1)), 0]), ...place, 1];
}

/** The same movement, for a world with Y up. `of` is the entity that gave it. */
function upright(matrix: Matrix, of: Entity): Matrix {
  const turned = times(times(TO_Y_UP, matrix), FROM_Y_UP);
  if (!turned.every(Number.isFinite)) throw new Error(`its placement #${of.id} is damaged`);
  return turned;
}

/** From the first representation of a relationship into the second. */
export function relationMatrix(file: StepFile, relation: Entity): Matrix | undefined {
  const given = relation.parts.get('REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION')?.at(-1);
  if (!given) return undefined;
  const [first, second] = endsOf(relation).map((end) => file.at(end));
  if (file.at(given).type !== 'ITEM_DEFINED_TRANSFORMATION') return upright(frameOf(file, given, second), relation);
  let [, , from, to] = file.fieldsAt(given);
  // Some writers give the two frames the other way round.
  const holds = (shape: Entity, item: Value): boolean => itemsOf(shape).some((each) => idOf(each) === idOf(item));
  if (!holds(first, from) && holds(first, to) && holds(second, from) && !holds(second, to)) [from, to] = [to, from];
  return upright(times(frameOf(file, to, second), inverse(frameOf(file, from, first))), relation);
}

/** The representation that a MAPPED_ITEM of `shape` repeats, and where. */
export function mapping(file: StepFile, item: Entity, shape: Entity): { source: Entity; matrix: Matrix } {
  const [, map, target] = fieldsOf(item, 'REPRESENTATION_ITEM', 'MAPPED_ITEM');
  const [origin, mapped] = file.fieldsAt(map);
  const source = file.at(mapped);
  return { source, matrix: upright(times(frameOf(file, target, shape), inverse(frameOf(file, origin, source))), item) };
}
