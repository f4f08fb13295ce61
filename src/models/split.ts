// Cuts a primitive that is too large for one GPU buffer into several, and lists the points of an indexed cloud.
import { sequence } from '../geometry/geometry.js';
import type { Slices } from '../slices.js';
import type { Primitive } from './types.js';

/** Under WebGPU's 128 MB a binding, in 32-bit words. */
const MAX_WORDS = 30_000_000;
/** Corners in each piece, once a primitive is cut. For points, this also bounds what a pick has to search. */
const CORNERS_PER_PIECE = { triangles: 3_000_000, lines: 2 ** 18, points: 2 ** 18 };

type Values = Float32Array | Uint8ClampedArray;

/** The same primitive with each list of vertex data passed through `pick`. */
function mapVertices(primitive: Primitive, pick: <T extends Values>(values: T, size: number) => T): Primitive {
  const some = <T extends Values>(values: T | undefined, size: number): T | undefined => values && pick(values, size);
  const { positions, normals, uvs, uvs2, tangents, colors, influences, targets, features } = primitive;
  const ids = features && (features.ids ?? Float32Array.from(sequence(positions.length / 3)));
  return {
    ...primitive,
    positions: pick(positions, 3),
    normals: some(normals, 3),
    uvs: some(uvs, 2),
    uvs2: some(uvs2, 2),
    tangents: some(tangents, 4),
    colors: some(colors, 4),
    features: features && { ...features, ids: some(ids, 1) },
    influences: influences?.map(({ joints, weights }) => ({ joints: pick(joints, 4), weights: pick(weights, 4) })),
    targets: targets?.map((target) => ({
      positions: some(target.positions, 3),
      normals: some(target.normals, 3),
      tangents: some(target.tangents, 3),
    })),
  };
}

/** A primitive made of these vertices of another, in order and with no indices. */
export async function gather(primitive: Primitive, vertices: Uint32Array, slices: Slices): Promise<Primitive> {
  const copies: [from: Values, to: Values, size: number][] = [];
  const gathered = mapVertices(primitive, <T extends Values>(values: T, size: number): T => {
    const copy = new (values.constructor as new (length: number) => T)(vertices.length * size);
    copies.push([values, copy, size]);
    return copy;
  });
  for (const [values, copy, size] of copies) {
    await slices.each(vertices.length, (from, to) => {
      for (let i = from; i < to; i++)
        for (let part = 0; part < size; part++) copy[i * size + part] = values[vertices[i] * size + part];
    });
  }
  return { ...gathered, indices: undefined };
}

export async function split(
  primitive: Primitive,
  slices: Slices,
  step = CORNERS_PER_PIECE[primitive.topology],
  most = MAX_WORDS,
): Promise<Primitive[]> {
  const { topology, positions, normals, uvs, uvs2, tangents, colors, indices } = primitive;
  const count = positions.length / 3;
  const corners = indices?.length ?? count;
  const words =
    corners + count * (3 + (normals ? 1 : 0) + (uvs ? 2 : 0) + (uvs2 ? 2 : 0) + (tangents ? 1 : 0) + (colors ? 1 : 0));
  // Bounds come from the vertices, so a primitive that draws a few of a shared list must have its own.
  if (topology === 'triangles' && words <= most && corners >= count && (indices || corners <= step)) return [primitive];
  if (topology === 'points' && !indices && corners <= step) return [primitive];

  const pieces: Primitive[] = [];
  const renumbered = new Map<number, number>();
  // A table is faster, but clearing one for each of many small users of a long list would not be linear.
  const table = indices && topology === 'triangles' && corners >= count ? new Int32Array(count) : undefined;
  for (let first = 0; first < corners; first += step) {
    const end = Math.min(corners, first + step);
    if (!indices)
      pieces.push(mapVertices(primitive, (values, size) => values.subarray(first * size, end * size) as typeof values));
    else if (topology !== 'triangles') pieces.push(await gather(primitive, indices.subarray(first, end), slices));
    else {
      const [own, vertices] = [new Uint32Array(end - first), new Uint32Array(end - first)];
      let used = 0;
      table?.fill(-1);
      renumbered.clear();
      await slices.each(own.length, (from, to) => {
        for (let i = from; i < to; i++) {
          const vertex = indices[first + i];
          let number = table ? table[vertex] : (renumbered.get(vertex) ?? -1);
          if (number < 0) {
            vertices[(number = used++)] = vertex;
            if (table) table[vertex] = number;
            else renumbered.set(vertex, number);
          }
          own[i] = number;
        }
      });
      pieces.push({ ...(await gather(primitive, vertices.subarray(0, used), slices)), indices: own });
    }
  }
  return pieces;
}
