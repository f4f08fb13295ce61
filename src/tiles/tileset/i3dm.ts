// Where the instances of an i3dm tile stand.
import { frameAt, fromEarth } from '../../geo/ellipsoid.js';
import { AFFINE, IDENTITY, invert, normalized, originOf, scaleAndMove, transform } from '../../math/affine.js';
import type { Vec3 } from '../../math/types.js';
import { add, cross, scale, UNIT, vectorAt } from '../../math/vectors.js';

import type { Piece } from '../pieces.js';
import { positionsOf, type Tables } from './tables.js';

function unpackOctahedral(words: ArrayLike<number>, at: number): Vec3 {
  const [x, y] = [words[at], words[at + 1]].map((word) => word / 32_767.5 - 1);
  const z = 1 - Math.abs(x) - Math.abs(y);
  const unfolded = (part: number): number => part + Math.max(-z, 0) * (part < 0 ? 1 : -1);
  return normalized([unfolded(x), unfolded(y), z]);
}

function directionsOf({ each }: Tables, name: string): ((index: number) => Vec3) | undefined {
  const [plain, packed] = [each(name, 'FLOAT', 'VEC3'), each(`${name}_OCT32P`, 'UNSIGNED_SHORT', 'VEC2')];
  return plain ? (index) => vectorAt(plain, index * 3) : packed && ((index) => unpackOctahedral(packed, index * 2));
}

/** `toTileset` is the tile's transform. */
export function* instancesOf(tables: Tables, toTileset: Float64Array): Generator<Omit<Piece, 'primitives'>> {
  const { count, header, each, toCentre, propertiesOf } = tables;
  if (!count) return;
  const { values, origin, step } = positionsOf(tables);
  const [upOf, rightOf] = [directionsOf(tables, 'NORMAL_UP'), directionsOf(tables, 'NORMAL_RIGHT')];
  const [scales, sizes] = [each('SCALE', 'FLOAT', 'SCALAR'), each('SCALE_NON_UNIFORM', 'FLOAT', 'VEC3')];
  const ids = each('BATCH_ID', 'UNSIGNED_SHORT', 'SCALAR');
  const fromTileset = new Float64Array(AFFINE);
  invert(fromTileset, toTileset);

  function axesOf(index: number, position: Vec3): number[] {
    if (upOf && rightOf) return [...rightOf(index), ...upOf(index), ...cross(rightOf(index), upOf(index))];
    if (!header.EAST_NORTH_UP) return IDENTITY.slice(0, 9);
    const frame = frameAt(fromEarth(transform(toTileset, 0, position)));
    return [0, 3, 6].flatMap((at) => normalized(transform(fromTileset, 0, vectorAt(frame, at), 0)));
  }

  for (let index = 0; index < count; index++) {
    const own = origin.map((start, axis) => start + step[axis] * values[index * 3 + axis]);
    const position = add(originOf(toCentre, 0), vectorAt(own, 0));
    const matrix = Float64Array.of(...axesOf(index, position), 0, 0, 0);
    scaleAndMove(matrix, 0, scale(sizes ? vectorAt(sizes, index * 3) : UNIT, scales?.[index] ?? 1), position);
    yield { matrix, properties: () => propertiesOf(ids?.[index] ?? index) };
  }
}
