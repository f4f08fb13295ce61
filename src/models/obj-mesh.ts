// OBJ indexes positions, texture coordinates and normals apart; a GPU wants one index for all three.
import type { Vec3 } from '../math/types.js';
import type { Slices } from '../slices.js';
import { addPolygon, List } from './builder.js';
import { checkCount, MAX_POINTS } from './limits.js';
import { smoothNormals } from './smooth-normals.js';
import type { Primitive } from './types.js';

/** A corner is a position, a texture coordinate or -1, and a normal or -2 minus its smoothing group. */
export const CORNER = 3;
const FLAT = -2;
/** Past this many variants of one position, a corner gets a new vertex with no search, which keeps the cost linear. */
const MAX_VARIANTS = 16;

/** The faces, lines or points of one group that share a material. */
export interface ObjFaces {
  topology: Primitive['topology'];
  material: string;
  corners: List<Int32Array>;
  /** How many corners each face has. */
  sizes: List<Int32Array>;
}

export interface ObjVertices {
  origin: Vec3;
  positions: Float32Array;
  uvs: Float32Array;
  normals: Float32Array;
  /** Empty, or three for each position; NaN where it has none. */
  colors: Float32Array;
  fullColor: number;
  /** For each position, the last vertex made of it in the run being built, or -1. */
  latest: Int32Array;
}

/** With no run, every position is a point of a cloud. */
export async function buildPrimitive(run: ObjFaces | undefined, source: ObjVertices, slices: Slices): Promise<Primitive> {
  if (!run) {
    checkCount(source.latest.length, MAX_POINTS, 'points');
    const colors = source.colors.length ? new Uint8ClampedArray(source.latest.length * 4) : undefined;
    await slices.each(colors ? source.latest.length : 0, (from, to) => {
      for (let i = from; i < to; i++) copyColor(colors!, i, source, i);
    });
    return { topology: 'points', origin: source.origin, positions: source.positions, colors };
  }
  const { latest } = source;
  const [corners, sizes] = [run.corners.finish(), run.sizes.finish()];
  let [hasUvs, hasNormals, hasColors] = [false, false, false];
  await slices.each(corners.length / CORNER, (from, to) => {
    for (let at = from * CORNER; at < to * CORNER; at += CORNER) {
      if (corners[at] >= latest.length) throw new Error(`a face uses vertex ${corners[at] + 1}, and there are ${latest.length}`);
      // Exporters that leave out `vt` or `vn` lines often keep the indices.
      if (corners[at + 1] * 2 >= source.uvs.length) corners[at + 1] = -1;
      if (corners[at + 2] * 3 >= source.normals.length) corners[at + 2] = FLAT;
      hasUvs ||= corners[at + 1] >= 0;
      hasNormals ||= corners[at + 2] !== FLAT && run.topology === 'triangles';
      hasColors ||= source.colors.length > 0 && source.colors[corners[at] * 3] >= 0;
    }
  });

  // For each vertex: the corner that it was made from, and the vertex made before it from the same position.
  const [firstCorner, earlier] = [new List(Int32Array), new List(Int32Array)];
  const [positions, indices] = [new List(Float32Array), new List(Uint32Array)];
  const vertexOf = (at: number): number => {
    const position = corners[at];
    const shareable = !hasNormals || corners[at + 2] !== FLAT;
    for (let vertex = latest[position], tries = 0; shareable && vertex >= 0 && tries < MAX_VARIANTS; tries++) {
      const other = firstCorner.items[vertex];
      if (corners[other + 1] === corners[at + 1] && corners[other + 2] === corners[at + 2]) return vertex;
      vertex = earlier.items[vertex];
    }
    firstCorner.push(at);
    earlier.push(latest[position]);
    for (let i = 0; i < 3; i++) positions.push(source.positions[position * 3 + i]);
    return (latest[position] = earlier.length - 1);
  };
  const face: number[] = [];
  let next = 0;
  await slices.each(sizes.length, (from, to) => {
    for (let item = from; item < to; item++) {
      const size = sizes[item];
      for (let i = 0; i < size; i++, next += CORNER) face[i] = vertexOf(next);
      if (run.topology === 'triangles' && size > 2) addPolygon(indices, face, size, positions.items);
      for (let i = 1; run.topology === 'lines' && i < size; i++) {
        indices.push(face[i - 1]);
        indices.push(face[i]);
      }
    }
  });

  const count = earlier.length;
  const primitive: Primitive = {
    topology: run.topology,
    origin: source.origin,
    positions: positions.finish(),
    indices: run.topology === 'points' ? undefined : indices.finish(),
    uvs: hasUvs ? new Float32Array(count * 2) : undefined,
    normals: hasNormals ? new Float32Array(count * 3) : undefined,
    colors: hasColors ? new Uint8ClampedArray(count * 4) : undefined,
  };
  const { uvs, normals, colors } = primitive;
  // Vertices that differ only in their texture coordinates add up one normal, so that a seam does not show.
  const sums = new Int32Array(count).fill(-1);
  let incomplete = false;
  await slices.each(count, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      const at = firstCorner.items[vertex];
      const normal = corners[at + 2];
      latest[corners[at]] = -1;
      for (let i = 0; uvs && corners[at + 1] >= 0 && i < 2; i++) uvs[vertex * 2 + i] = source.uvs[corners[at + 1] * 2 + i];
      if (colors) copyColor(colors, vertex, source, corners[at]);
      if (!normals) continue;
      if (normal >= 0) for (let i = 0; i < 3; i++) normals[vertex * 3 + i] = source.normals[normal * 3 + i];
      else {
        incomplete = true;
        sums[vertex] = vertex;
        for (let other = earlier.items[vertex], tries = 0; normal < FLAT && other >= 0 && tries < MAX_VARIANTS; tries++) {
          if (corners[firstCorner.items[other] + 2] === normal) sums[vertex] = sums[other];
          other = earlier.items[other];
        }
      }
    }
  });
  return incomplete ? smoothNormals(primitive, sums, slices) : primitive;
}

function copyColor(colors: Uint8ClampedArray, vertex: number, source: ObjVertices, position: number): void {
  for (let i = 0; i < 4; i++) {
    const value = i < 3 ? source.colors[position * 3 + i] / source.fullColor : 1;
    colors[vertex * 4 + i] = value < 1 ? value * 255 : 255;
  }
}
