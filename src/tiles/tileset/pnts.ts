// The points of a pnts tile.
import { vectorAt } from '../../math/vectors.js';
import type { Primitive } from '../../models/types.js';
import type { Slices } from '../../slices.js';
import { positionsOf, type Tables } from './tables.js';

/** Gives a function that writes the colours of some points, if they have any. */
function painterOf({ each, one }: Tables): ((colors: Uint8ClampedArray, from: number, to: number) => void) | undefined {
  const [rgba, rgb] = [each('RGBA', 'UNSIGNED_BYTE', 'VEC4'), each('RGB', 'UNSIGNED_BYTE', 'VEC3')];
  const packed = rgba || rgb ? undefined : each('RGB565', 'UNSIGNED_SHORT', 'SCALAR');
  if (packed) {
    return (colors, from, to) => {
      for (let point = from; point < to; point++) {
        colors[point * 4] = ((packed[point] >> 11) * 255) / 31;
        colors[point * 4 + 1] = (((packed[point] >> 5) & 63) * 255) / 63;
        colors[point * 4 + 2] = ((packed[point] & 31) * 255) / 31;
      }
    };
  }
  const bytes = rgba ?? rgb ?? one('CONSTANT_RGBA', 'UNSIGNED_BYTE', 'VEC4');
  const [size, stride] = rgba ? [4, 4] : rgb ? [3, 3] : [4, 0];
  if (!bytes) return undefined;
  return (colors, from, to) => {
    for (let point = from; point < to; point++)
      for (let part = 0; part < size; part++) colors[point * 4 + part] = bytes[point * stride + part];
  };
}

export async function pointsOf(tables: Tables, slices: Slices): Promise<Primitive> {
  const { count, header, each, propertiesOf } = tables;
  if (Object(header.extensions)['3DTILES_draco_point_compression'])
    throw new Error('points compressed with Draco are not supported');
  const { values, origin, step } = positionsOf(tables);
  const paint = painterOf(tables);
  const positions = new Float32Array(count * 3);
  const colors = paint && new Uint8ClampedArray(count * 4).fill(255);
  await slices.each(count, (from, to) => {
    for (let axis = 0; axis < 3; axis++)
      for (let at = from * 3 + axis; at < to * 3; at += 3) positions[at] = values[at] * step[axis];
    paint?.(colors!, from, to);
  });
  // With no batch ids, each point is a feature.
  const ids = each('BATCH_ID', 'UNSIGNED_SHORT', 'SCALAR');
  const features = { ids: ids && Float32Array.from(ids), propertiesOf };
  return { topology: 'points', origin: vectorAt(origin, 0), positions, colors, features };
}
