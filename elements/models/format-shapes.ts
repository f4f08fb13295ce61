// The colours and point clouds that a format gives, checked and copied into primitives.
import type { Vec3 } from '../../src/math/types.js';
import { MAX_POINTS } from '../../src/models/limits.js';
import type { Primitive } from '../../src/models/types.js';
import type { Slices } from '../../src/slices.js';
import { dataList } from '../../src/values/data-lists.js';
import { formatCount } from '../../src/values/kinds.js';
import { quote } from '../core/announce.js';
import { colorList } from '../core/color-lists.js';
import { fixedColor } from '../core/colors.js';
import { readField } from '../core/mesh-fields.js';
import type { FormatNode } from './formats.js';

const pointList = dataList(3, 'points', MAX_POINTS);

/** A model is shared between scenes, so its colours cannot follow the style of one. */
export function packedColor(css: unknown): number {
  const color = fixedColor(String(css).trim());
  if (color === undefined) throw new Error(`it has the colour ${quote(css)}; expected a CSS colour that needs no style sheet`);
  return color;
}

export const packedColors = (list: Uint32Array | string[]): Uint32Array =>
  Array.isArray(list) ? Uint32Array.from(list, packedColor) : list;
export const bytesOf = ({ buffer, byteOffset, byteLength }: Uint32Array) => new Uint8ClampedArray(buffer, byteOffset, byteLength);

/** A scan may have millions of points, so typed arrays are read in slices. */
export async function readPoints(fields: NonNullable<FormatNode['points']>, slices: Slices): Promise<Primitive> {
  const { positions: given, colors: givenColors } = fields;
  const typed = (given instanceof Float32Array || given instanceof Float64Array) && given.length % 3 === 0;
  const list = typed && given.length <= MAX_POINTS * 3 ? given : readField(pointList, given, 'its points have positions');
  const count = list.length / 3;
  let first = 0;
  while (first < list.length && !Number.isFinite(list[first] + list[first + 1] + list[first + 2])) first += 3;
  const origin: Vec3 = [list[first] ?? 0, list[first + 1] ?? 0, list[first + 2] ?? 0];
  const positions = new Float32Array(list.length);
  await slices.each(count, (from, to) => {
    for (let at = from * 3; at < to * 3; at += 3) {
      for (let axis = 0; axis < 3; axis++) positions[at + axis] = list[at + axis] - origin[axis];
      const sum = positions[at] + positions[at + 1] + positions[at + 2];
      // A scanner writes NaN where its beam met nothing.
      if (Number.isNaN(sum)) positions.fill(NaN, at, at + 3);
      else if (!Number.isFinite(sum)) throw new Error(`its point ${at / 3} is not at a finite place`);
    }
  });
  if (givenColors == null) return { topology: 'points', origin, positions };

  const colors =
    givenColors instanceof Uint8Array || givenColors instanceof Uint8ClampedArray
      ? new Uint8ClampedArray(givenColors)
      : bytesOf(packedColors(readField(colorList, givenColors, 'its points have colors')));
  if (colors.length !== count * 4)
    throw new Error(`it has ${formatCount(colors.length / 4)} colours for ${formatCount(count)} points`);
  return { topology: 'points', origin, positions, colors };
}
