// A mesh made ready to simplify: its vertices welded, and all that shows of each in one list of floats.
import { addFaceNormals } from '../geometry/mesh.js';
import { WELD, weld } from '../geometry/weld.js';
import { boundsOfPoints } from '../math/boxes.js';
import { subtract } from '../math/vectors.js';
import { inSteps } from '../picking/hierarchy.js';
import type { Source } from './source.js';

/** Flags of a place, as meshoptimizer reads them. */
export const LOCKED = 1;
export const SEAM = 2;

/** A vertex is compared with so many others in its place. A pole may have thousands. */
const MAX_TWINS = 8;

export interface Surface {
  /** Stretched. Vertices in one place have the very same numbers. */
  readonly positions: Float32Array;
  /** For each vertex, the first in its place; and the first that is alike in every way. */
  readonly places: Uint32Array;
  readonly firsts: Uint32Array;
  /** By place. */
  readonly flags: Uint8Array;
  /** `stride` for each vertex: its normal, any colour, and from `firstLookup` on, the uvs and values by which colours are looked up. */
  readonly attributes: Float32Array;
  readonly stride: number;
  readonly firstLookup: number;
  /** Its triangles are shaded flat, and its normals only say how it curves. */
  readonly faceted: boolean;
}

function* facetNormals(positions: Float32Array, indices: Uint32Array, places: Uint32Array): Generator<void, Float32Array> {
  const normals = new Float32Array(positions.length);
  yield* inSteps(indices.length / 3, (from, to) => {
    const welded = indices.subarray(from * 3, to * 3).map((vertex) => places[vertex]);
    addFaceNormals(positions, welded, normals);
  });
  return normals;
}

export function* surfaceOf(source: Source): Generator<void, Surface> {
  const { positions, indices, uvs, uvs2, values, colors, tangents, stretch } = source;
  const count = positions.length / 3;
  const { min, max } = boundsOfPoints(positions)!;
  const places = yield* weld(positions, WELD * (Math.max(...subtract(max, min)) || 1));
  const normals = source.normals ?? (yield* facetNormals(positions, indices, places));
  const lookups = [uvs, uvs2, values].filter((list) => !!list);
  const firstLookup = colors ? 7 : 3;
  const stride = lookups.reduce((sum, list) => sum + list.length / count, firstLookup);
  const attributes = new Float32Array(count * stride);
  yield* inSteps(count, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      const place = places[vertex];
      const normalAt = (source.normals ? vertex : place) * 3;
      let at = vertex * stride;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        positions[vertex * 3 + axis] = positions[place * 3 + axis] * (place === vertex ? stretch[axis] : 1);
        squared += (normals[normalAt + axis] / stretch[axis]) ** 2;
      }
      for (let axis = 0; axis < 3; axis++) attributes[at++] = normals[normalAt + axis] / stretch[axis] / Math.sqrt(squared) || 0;
      for (let shift = 0; colors && shift < 32; shift += 8) attributes[at++] = ((colors[vertex] >>> shift) & 255) / 255;
      for (const list of lookups) {
        const size = list.length / count;
        for (let part = 0; part < size; part++) attributes[at++] = list[vertex * size + part] || 0;
      }
    }
  });

  /** Whether two vertices have the same attributes from `first` on, and normal maps of the same hand. */
  const agree = (a: number, b: number, first: number): boolean => {
    for (let part = first; part < stride; part++)
      if (attributes[a * stride + part] !== attributes[b * stride + part]) return false;
    return !tangents || (tangents[a] ^ tangents[b]) >= 0;
  };
  const [firsts, flags] = [new Uint32Array(count), new Uint8Array(count)];
  /** Chains the unlike vertices of a place, from its first. 0 ends a chain. */
  const twins = new Uint32Array(count);
  yield* inSteps(count, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      const place = places[vertex];
      let twin = place;
      for (let tries = 0; tries < MAX_TWINS && twins[twin] && !agree(vertex, twin, 0); tries++) twin = twins[twin];
      if (agree(vertex, twin, 0)) firsts[vertex] = twin;
      else {
        twins[vertex] = twins[place];
        twins[place] = firsts[vertex] = vertex;
        if (!agree(vertex, place, firstLookup)) flags[place] = SEAM;
      }
    }
  });
  return { positions, places, firsts, flags, attributes, stride, firstLookup, faceted: !source.normals };
}
