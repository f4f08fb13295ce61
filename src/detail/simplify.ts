// Simplifies one group of triangles, leaving its border as it is, and says how much that shows.
import type { MeshoptEncoder } from 'meshoptimizer/encoder';
import type { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import { findRoot } from '../math/union-find.js';
import { LOCKED, type Surface } from './surface.js';

export type Simplifier = typeof MeshoptSimplifier & Pick<typeof MeshoptEncoder, 'reorderMesh'>;

/** A change of 1 in an attribute, over a patch 1 wide, counts as a move this long. */
const NORMAL_WEIGHT = 0.25;
const COLOR_WEIGHT = 1;
/** Attributes count so many times more in choosing what to keep, since a change of shade shows over a whole triangle. */
const STRESS = 2;
/** The shape then strays about this much more than if it alone had been kept. */
const STRESSED_SHAPE = 1.4;
/** Flat triangles show their slopes, which err more than their places do. */
const FACETED_WEIGHT = 2;
/** A wire is all outline, so any move of it shows. */
const THIN_WEIGHT = 4;
/** In a large mesh it is one of many, whose pattern on the pixels changes at the slightest move. */
const crowdedWeight = (thinness: number): number => Math.min(1 + (9 * thinness) ** 3, 32);
/** A loose piece that loses more of its area is vanishing, and not just being smoothed. */
const MAX_SHRINKAGE = 0.2;

/** Some triangles, with vertices of their own. */
interface Patch {
  readonly indices: Uint32Array;
  /** The number of each in the mesh. */
  readonly vertices: number[];
  readonly positions: Float32Array;
  readonly attributes: Float32Array;
  readonly flags: Uint8Array;
}

/** `numbers` is all 0, before and after. Triangles with two corners in one place are left out. */
function patchOf(surface: Surface, triangles: Uint32Array, numbers: Uint32Array): Patch {
  const { places, firsts, stride, firstLookup } = surface;
  const indices = new Uint32Array(triangles.length);
  const vertices: number[] = [];
  let length = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const a = places[triangles[at]],
      b = places[triangles[at + 1]],
      c = places[triangles[at + 2]];
    if (a === b || b === c || c === a) continue;
    for (let corner = 0; corner < 3; corner++) {
      const vertex = firsts[triangles[at + corner]];
      indices[length++] = (numbers[vertex] ||= vertices.push(vertex)) - 1;
    }
  }
  const positions = new Float32Array(vertices.length * 3);
  const attributes = new Float32Array(vertices.length * stride);
  const flags = new Uint8Array(vertices.length);
  vertices.forEach((vertex, at) => {
    numbers[vertex] = 0;
    flags[at] = surface.flags[places[vertex]];
    for (let axis = 0; axis < 3; axis++) positions[at * 3 + axis] = surface.positions[vertex * 3 + axis];
    for (let part = 0; part < stride; part++) {
      // Lookups have large weights, which would leave no precision for their differences.
      const origin = part < firstLookup ? 0 : surface.attributes[vertices[0] * stride + part];
      attributes[at * stride + part] = surface.attributes[vertex * stride + part] - origin;
    }
  });
  return { indices: indices.subarray(0, length), vertices, positions, attributes, flags };
}

/** A uv or a value that errs by its usual step from corner to corner slides a texture, or a contour, by about a triangle. */
function lookupWeight({ indices, attributes }: Patch, stride: number, part: number): number {
  let [squares, most] = [0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    const own = attributes[indices[at] * stride + part];
    for (let corner = 1; corner < 3; corner++) squares += (attributes[indices[at + corner] * stride + part] - own) ** 2;
    most = Math.max(most, Math.abs(own));
  }
  const step = Math.max(Math.sqrt((squares * 3) / indices.length), most / 256);
  return step > 1e-12 ? 0.5 / step : 0;
}

function areaOf(p: Float32Array, indices: Uint32Array, at: number): number {
  const a = indices[at] * 3,
    b = indices[at + 1] * 3,
    c = indices[at + 2] * 3;
  let squared = 0;
  for (let u = 0; u < 3; u++) {
    const v = (u + 1) % 3;
    squared += ((p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u])) ** 2;
  }
  return Math.sqrt(squared) / 2;
}

/** The area lost by loose pieces that vanish. Each strays by no more than its size, but a crowd of them is missed. */
function vanishedArea(simplifier: Simplifier, { indices, positions, flags }: Patch, simpler: Uint32Array): number {
  const parents = simplifier.generatePositionRemap(positions, 3);
  const pieceOf = (vertex: number): number => findRoot(parents, vertex);
  for (let at = 0; at < indices.length; at++) parents[pieceOf(indices[at])] = pieceOf(indices[at - (at % 3)]);
  const isHeld = new Uint8Array(flags.length);
  flags.forEach((flag, vertex) => (isHeld[pieceOf(vertex)] |= flag & LOCKED));
  const [before, after] = [indices, simpler].map((triangles) => {
    const areas = new Float64Array(flags.length);
    for (let at = 0; at < triangles.length; at += 3) {
      const piece = pieceOf(triangles[at]);
      if (!isHeld[piece]) areas[piece] += areaOf(positions, triangles, at);
    }
    return areas;
  });
  return before.reduce((sum, area, piece) => (after[piece] < area * (1 - MAX_SHRINKAGE) ? sum + area - after[piece] : sum), 0);
}

/** How far normals turn from corner to corner, on average: near 0 on a broad surface, and about 1 round a wire. */
function thinnessOf({ attributes }: Patch, stride: number, indices: Uint32Array): number {
  let squares = 0;
  for (let at = 0; at < indices.length; at++) {
    const [from, to] = [indices[at] * stride, indices[at % 3 ? at - 1 : at + 2] * stride];
    for (let axis = 0; axis < 3; axis++) squares += (attributes[from + axis] - attributes[to + axis]) ** 2;
  }
  return squares / 2 / indices.length || 0;
}

/** In the order that shades each vertex least often, and with their numbers in the mesh. */
function inCacheOrder(simplifier: Simplifier, { vertices }: Patch, indices: Uint32Array): Uint32Array {
  const [numbers, count] = simplifier.reorderMesh(indices, true, false);
  const inMesh = new Uint32Array(count);
  numbers.forEach((number, vertex) => number < count && (inMesh[number] = vertices[vertex]));
  return indices.map((number) => inMesh[number]);
}

/** Gives a function that keeps about `share` of some of the surface's triangles. Its error is a length. */
export function groupSimplifier(simplifier: Simplifier, surface: Surface, mayBeCrowd: boolean) {
  const { stride, firstLookup, faceted } = surface;
  const numbers = new Uint32Array(surface.places.length);
  return (triangles: Uint32Array, share: number): { indices: Uint32Array; error: number } => {
    const patch = patchOf(surface, triangles, numbers);
    const { indices, positions, attributes, flags } = patch;
    if (!indices.length) return { indices, error: 0 };
    const weights = Array.from({ length: stride }, (_, part) =>
      part < 3 ? NORMAL_WEIGHT : part < firstLookup ? COLOR_WEIGHT : lookupWeight(patch, stride, part),
    );
    const target = Math.ceil((indices.length / 3) * share) * 3;
    // Open borders stay too, since another mesh may meet this one there.
    const collapse = (times: number) => {
      const scaled = weights.map((weight) => weight * times);
      return simplifier.simplifyWithAttributes(
        ...([indices, positions, 3, attributes, stride, scaled, flags, target, Infinity] as const),
        ['LockBorder', 'Permissive', 'ErrorAbsolute'],
      );
    };
    // Under stress, uvs and values would cost the shape more than they gain.
    const stress = stride > firstLookup ? 1 : STRESS;
    const [simpler, stressed] = collapse(stress);
    // Taking the stress out again would understate the error of the shape, so that is found alone.
    const error = stress > 1 ? Math.max(stressed / stress, STRESSED_SHAPE * collapse(0)[1]) : stressed;
    const thinness = thinnessOf(patch, stride, simpler);
    const weight = Math.max(faceted ? FACETED_WEIGHT : 1, mayBeCrowd ? crowdedWeight(thinness) : 1 + THIN_WEIGHT * thinness ** 2);
    // A quarter of a surface's area shows from any one side.
    const vanished = Math.sqrt(vanishedArea(simplifier, patch, simpler)) / 4;
    return { indices: inCacheOrder(simplifier, patch, simpler), error: Math.max(error * weight, vanished) };
  };
}
