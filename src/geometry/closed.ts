// Whether a mesh is watertight: its triangles close round a volume, and face out of it.
import { cached } from '../math/arrays.js';
import { boundsOfPoints } from '../math/boxes.js';

interface Surface {
  readonly positions: Float32Array;
  readonly indices?: Uint32Array;
  /** If this is one pose of a skin or morph: the same triangles at rest. */
  readonly rest?: Surface;
}

/** Positions are rounded to this many steps of the largest coordinate, since the two sides of a seam often differ in their last digits. */
const STEPS = 2 ** 18;

function hashOf(positions: Float32Array, at: number, scale: number): number {
  let hash = 0;
  // The odd shift keeps round numbers away from the borders between steps.
  for (let axis = 0; axis < 3; axis++)
    hash = Math.imul(hash ^ (hash >>> 15) ^ Math.floor(positions[at + axis] * scale + 0.37), 0x85ebca6b);
  return hash ^ (hash >>> 16);
}

/** An edge and its reverse add up to 0, and nothing else is likely to. */
const edgeOf = (from: number, to: number): number => Math.imul(from, to ^ (to >>> 13)) - Math.imul(to, from ^ (from >>> 13));

const facesOf = ({ positions, indices }: Surface): number => (indices?.length ?? positions.length / 3) / 3;

function addEdges(hashes: Int32Array, indices: Uint32Array | undefined, from: number, to: number): number {
  let sum = 0;
  for (let at = from * 3; at < to * 3; at += 3) {
    const u = hashes[indices ? indices[at] : at],
      v = hashes[indices ? indices[at + 1] : at + 1],
      w = hashes[indices ? indices[at + 2] : at + 2];
    sum = (sum + edgeOf(u, v) + edgeOf(v, w) + edgeOf(w, u)) | 0;
  }
  return sum;
}

function addVolumes({ positions: p, indices }: Surface, from: number, to: number): number {
  let sum = 0;
  for (let at = from * 3; at < to * 3; at += 3) {
    const a = (indices ? indices[at] : at) * 3,
      b = (indices ? indices[at + 1] : at + 1) * 3,
      c = (indices ? indices[at + 2] : at + 2) * 3;
    sum += p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]) + p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]);
    sum += p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
  }
  return sum;
}

type Loop = [count: number, work: (from: number, to: number) => void];

/** Yields loops for its caller to run, at once or in slices. Returns the signed volume, or NaN if the surfaces are open. */
export function* closedTestSteps(surfaces: Surface[]): Generator<Loop, number> {
  let [farthest, unpaired, volume] = [0, 0, 0];
  for (const { positions } of surfaces) {
    const measure = (from: number, to: number): void => {
      const { min, max } = boundsOfPoints(positions.subarray(from * 3, to * 3))!;
      farthest = Math.max(farthest, ...max, ...min.map(Math.abs));
    };
    yield [positions.length / 3, measure];
  }
  for (const surface of surfaces) {
    const { positions } = surface;
    const [hashes, scale] = [new Int32Array(positions.length / 3), STEPS / farthest];
    const hash = (from: number, to: number): void => {
      for (; from < to; from++) hashes[from] = hashOf(positions, from * 3, scale);
    };
    yield [hashes.length, hash];
    yield [facesOf(surface), (from, to) => (unpaired = (unpaired + addEdges(hashes, surface.indices, from, to)) | 0)];
  }
  for (const surface of unpaired ? [] : surfaces)
    yield [facesOf(surface), (from, to) => (volume += addVolumes(surface, from, to))];
  return unpaired ? NaN : volume / 6;
}

/** Negative if it faces inwards, and NaN if it is open. */
export function enclosedVolume(surface: Surface): number {
  const steps = closedTestSteps([surface]);
  let step;
  while (!(step = steps.next()).done) step.value[1](0, step.value[0]);
  return step.value;
}

const closedness = new WeakMap<Surface, boolean>();

export function isClosed(posed: Surface): boolean {
  const surface = posed.rest ?? posed;
  return cached(closedness, surface, () => enclosedVolume(surface) > 0);
}
