// Fits a lattice to scattered samples, after Lee, Wolberg and Shin, "Scattered Data Interpolation with Multilevel B-Splines" (1997).
// Coarse cells take the trend, and each finer level what is left.
// No control moves past the values of the samples that it bears on, so the surface does not overshoot them.
import { clamp } from '../math/vectors.js';
import { type Area, Lattice, weights } from './lattice.js';

const MAX_CONTROLS = 300_000;
/** Only an area too small or too large for doubles gets this far. */
const MAX_LEVELS = 20;
/** Of the samples' range: less than one step of a colormap. */
const TOLERANCE = 1e-3;
/** Each round hands more of the shape to the coarse levels. With one, fine levels would draw a bull's-eye round each sample. */
const MAX_ROUNDS = 10;

/** Moves the controls toward every `step`th sample. Returns the greatest error that it found. */
function improve(lattice: Lattice, samples: Float64Array, step: number, origin: number): number {
  const { controls, columns } = lattice;
  // For each control: the weighted sum of the errors near it, the sum of the weights, and how far down and up it may go.
  const sums = new Float32Array(controls.length * 4);
  let worst = 0;
  for (let at = 0; at < samples.length; at += step * 3) {
    const first = lattice.locate(samples[at], samples[at + 1]);
    const value = samples[at + 2] - origin;
    const error = value - lattice.sumFrom(first);
    worst = Math.max(worst, Math.abs(error));
    for (let row = 0; row < 4; row++) {
      for (let column = 0, control = first + row * columns; column < 4; column++, control++) {
        const to = control * 4;
        const room = value - controls[control];
        if (room < sums[to + 2]) sums[to + 2] = room;
        if (room > sums[to + 3]) sums[to + 3] = room;
        const weight = weights[column] * weights[row + 4];
        sums[to] += weight * weight * error;
        sums[to + 1] += weight * weight;
      }
    }
  }
  for (let at = 0; at < sums.length; at += 4)
    if (sums[at + 1]) controls[at >> 2] += clamp(sums[at] / sums[at + 1], sums[at + 2], sums[at + 3]);
  return worst;
}

/** `samples` is x z value for each, with no gaps. The lattice gives values less `origin`. */
export function fitLattice(samples: Float64Array, area: Area, min: number, max: number, origin: number): Lattice {
  const count = samples.length / 3;
  let lattice = new Lattice(area, Math.max(area.right - area.left, area.bottom - area.top) || 1);
  lattice.controls.fill((min + max) / 2 - origin);
  for (let level = 0; ; level++, lattice = lattice.refined()) {
    const { length } = lattice.controls;
    const finest = length * 4 > MAX_CONTROLS || level === MAX_LEVELS;
    // A few samples to a cell are enough for the trend.
    const step = finest ? 1 : Math.ceil(count / (length * 4 + 4096));
    const rounds = clamp(Math.floor(200_000 / (length / 16 + count / step)), finest ? 2 : 1, MAX_ROUNDS);
    let worst = 0;
    for (let round = 0; round < rounds; round++) worst = improve(lattice, samples, step, origin);
    if (finest || (step === 1 && worst <= TOLERANCE * (max - min))) return lattice;
  }
}
