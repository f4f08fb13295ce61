// Joins loose triangles at their corners, and shades what was meant to be curved as a curve.
import { tableFor } from './weld.js';

export interface CreasedMesh {
  positions: Float32Array;
  indices: Uint32Array;
  /** Missing if every face is flat. */
  normals?: Float32Array;
}

/** Faces that turn by less than 35° are parts of one curve. */
const MIN_COSINE = Math.cos((35 * Math.PI) / 180);
/** With so few directions it is a polyhedron, such as a low gable roof, however gentle its folds. */
const MAX_FLAT_DIRECTIONS = 11;
/** Each face at a vertex is compared with the others, so the middle of a larger fan is left flat. */
const MAX_FAN = 64;

/** Numbers the distinct items of a list, in the order that they first appear. Returns each item's number, and the distinct items. */
function distinct(list: Float32Array, stride: number): [numbers: Uint32Array, items: Float32Array] {
  const words = new Int32Array(list.buffer, list.byteOffset, list.length);
  const numbers = new Uint32Array(list.length / stride);
  const items = new Int32Array(list.length);
  const table = tableFor(numbers.length);
  let count = 0;
  for (let item = 0; item < numbers.length; item++) {
    let hash = 0;
    for (let part = 0; part < stride; part++) hash = Math.imul(hash ^ (hash >>> 15) ^ words[item * stride + part], 0x85ebca6b);
    let slot = (hash ^ (hash >>> 16)) & (table.length - 1);
    for (; table[slot]; slot = (slot + 1) & (table.length - 1)) {
      let part = 0;
      while (part < stride && items[(table[slot] - 1) * stride + part] === words[item * stride + part]) part++;
      if (part === stride) break;
    }
    if (!table[slot]) {
      for (let part = 0; part < stride; part++) items[count * stride + part] = words[item * stride + part];
      table[slot] = ++count;
    }
    numbers[item] = table[slot] - 1;
  }
  return [numbers, new Float32Array(items.buffer.slice(0, count * stride * 4))];
}

/** A unit normal for each triangle, and for each corner how much that counts: its angle times the area, so that a fillet does not bend a wide face. */
function measureFaces(p: Float32Array, indices: Uint32Array): { faces: Float32Array; weights: Float32Array } {
  const [faces, weights] = [new Float32Array(indices.length), new Float32Array(indices.length)];
  for (let corner = 0; corner < indices.length; corner++) {
    const first = corner - (corner % 3);
    const a = indices[corner] * 3,
      b = indices[first + ((corner + 1) % 3)] * 3,
      c = indices[first + ((corner + 2) % 3)] * 3;
    const ux = p[b] - p[a],
      uy = p[b + 1] - p[a + 1],
      uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a],
      vy = p[c + 1] - p[a + 1],
      vz = p[c + 2] - p[a + 2];
    const x = uy * vz - uz * vy,
      y = uz * vx - ux * vz,
      z = ux * vy - uy * vx;
    const area = Math.sqrt(x * x + y * y + z * z);
    weights[corner] = area * Math.atan2(area, ux * vx + uy * vy + uz * vz);
    if (area) faces[corner] = (corner === first ? x : corner === first + 1 ? y : z) / area;
  }
  return { faces, weights };
}

/** Each corner's position and normal. */
function shadeCorners(positions: Float32Array, indices: Uint32Array, faces: Float32Array, weights: Float32Array): Float32Array {
  // The corners at each vertex, as linked lists.
  const [first, next] = [new Int32Array(positions.length / 3).fill(-1), new Int32Array(indices.length)];
  const fan = new Uint32Array(first.length);
  indices.forEach((vertex, corner) => {
    next[corner] = first[vertex];
    first[vertex] = corner;
    fan[vertex]++;
  });
  const corners = new Float32Array(indices.length * 6);
  indices.forEach((vertex, corner) => {
    const own = corner - (corner % 3);
    let x = 0,
      y = 0,
      z = 0;
    for (let other = fan[vertex] > MAX_FAN ? -1 : first[vertex]; other >= 0; other = next[other]) {
      const face = other - (other % 3);
      if (faces[own] * faces[face] + faces[own + 1] * faces[face + 1] + faces[own + 2] * faces[face + 2] < MIN_COSINE) continue;
      x += faces[face] * weights[other];
      y += faces[face + 1] * weights[other];
      z += faces[face + 2] * weights[other];
    }
    const length = Math.sqrt(x * x + y * y + z * z);
    for (let axis = 0; axis < 3; axis++) {
      corners[corner * 6 + axis] = positions[vertex * 3 + axis];
      corners[corner * 6 + 3 + axis] = length ? (axis ? (axis > 1 ? z : y) : x) / length : faces[own + axis];
    }
  });
  return corners;
}

export function creasedMesh(loosePositions: Float32Array, looseIndices: Uint32Array): CreasedMesh {
  // Adding 0 turns -0 into 0, whose bits differ.
  const [vertexOf, positions] = distinct(
    loosePositions.map((part) => part + 0),
    3,
  );
  const indices = looseIndices.map((vertex) => vertexOf[vertex]);
  const { faces, weights } = measureFaces(positions, indices);
  const [, directions] = distinct(
    faces.map((part) => Math.round(part * 64) + 0),
    3,
  );
  if (directions.length / 3 <= MAX_FLAT_DIRECTIONS) return { positions, indices };

  const [shadedIndices, vertices] = distinct(shadeCorners(positions, indices, faces, weights), 6);
  const half = (offset: number): Float32Array =>
    new Float32Array(vertices.length / 2).map((_, at) => vertices[at * 2 - (at % 3) + offset]);
  return { positions: half(0), normals: half(3), indices: shadedIndices };
}
