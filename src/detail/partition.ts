// Divides triangles into compact groups of about one size, by halving them again and again.
import { AFFINE, setEuler } from '../math/affine.js';
import { inSteps } from '../picking/hierarchy.js';

export interface Partition {
  /** The triangles' numbers, group by group. Within a group they keep their order. */
  readonly order: Uint32Array;
  /** Where each group starts in `order`, and then where the last ends. */
  readonly starts: number[];
}

/** So many triangles stand for all of a range, to choose where it is cut. */
const SAMPLES = 255;

/** The axis along which some centres spread most, and the number that `share` of them lie below on it. */
function cutOf(centres: Float32Array, triangles: Uint32Array, share: number): [axis: number, at: number] {
  // Steps of the golden ratio never fall in with the rows of a grid.
  const samples = Uint32Array.from(
    { length: SAMPLES },
    (_, at) => triangles[Math.floor(((at * 0.618034) % 1) * triangles.length)],
  );
  const sorted = [0, 1, 2].map((axis) => Float32Array.from(samples, (triangle) => centres[triangle * 3 + axis]).sort());
  const spreads = sorted.map((numbers) => numbers[SAMPLES - 1] - numbers[0] || 0);
  const axis = spreads.indexOf(Math.max(...spreads));
  return [axis, sorted[axis][Math.floor(SAMPLES * share)]];
}

/** Each `turn` cuts in other directions, so that the borders of one partition cross those of the next, and do not follow them. */
export function* partition(
  positions: Float32Array,
  indices: Uint32Array,
  size: number,
  turn: number,
): Generator<void, Partition> {
  const count = indices.length / 3;
  const axes = new Float64Array(AFFINE);
  setEuler(axes, 0, turn * 23, turn * 37, turn * 53);
  const centres = new Float32Array(count * 3);
  const order = new Uint32Array(count);
  yield* inSteps(count, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      order[triangle] = triangle;
      for (let part = 0; part < 3; part++) {
        let sum = 0;
        for (let corner = 0; corner < 3; corner++) sum += positions[indices[triangle * 3 + corner] * 3 + part];
        for (let axis = 0; axis < 3; axis++) centres[triangle * 3 + axis] += sum * axes[axis * 3 + part];
      }
    }
  });

  const starts = [0];
  const above = new Uint32Array(count);
  function* divide(triangles: Uint32Array): Generator<void> {
    const groups = Math.round(triangles.length / size);
    if (groups < 2) return void starts.push(starts.at(-1)! + triangles.length);
    const [axis, cut] = cutOf(centres, triangles, (groups >> 1) / groups);
    let [lower, upper] = [0, 0];
    yield* inSteps(triangles.length, (from, to) => {
      for (let at = from; at < to; at++) {
        const triangle = triangles[at];
        if (centres[triangle * 3 + axis] < cut) triangles[lower++] = triangle;
        else above[upper++] = triangle;
      }
    });
    triangles.set(above.subarray(0, upper), lower);
    // Triangles that are heaped on one spot are halved as they come.
    if (Math.min(lower, upper) < triangles.length / 8) lower = triangles.length >> 1;
    yield* divide(triangles.subarray(0, lower));
    yield* divide(triangles.subarray(lower));
  }
  yield* divide(order);
  return { order, starts };
}
