// A heat map's value at every point of its plane.
import { valueListOf, type Values } from '../data/values.js';
import { clamp } from '../math/vectors.js';
import { type BoxTest, Hierarchy } from '../picking/hierarchy.js';
import { fitLattice } from './fit.js';
import { type Area, Lattice } from './lattice.js';

/** A density's cells: how many a radius may span, how many there may be, and how many times in all samples may touch them. */
const [LEAST_CELLS, MOST_CELLS, MAX_CELLS, MAX_TOUCHES] = [4, 24, 2 ** 20, 3e6];
/** A density fades out below this share of its greatest. */
const FADE = 0.12;

/** Leaves out the samples that have a NaN in them. */
export function withoutGaps(samples: Float64Array): Float64Array {
  if (!samples.includes(NaN)) return samples;
  return samples.filter((_, at) => !Number.isNaN(samples[(at -= at % 3)] + samples[at + 1] + samples[at + 2]));
}

export function areaOfSamples(samples: Float64Array, margin: number): Area {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < samples.length; at += 3) {
    left = Math.min(left, samples[at]);
    right = Math.max(right, samples[at]);
    top = Math.min(top, samples[at + 1]);
    bottom = Math.max(bottom, samples[at + 1]);
  }
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

/** The biweight kernel: 1 at a sample, and 0 from its radius on. It takes the square of a distance in radii. */
const kernel = (squared: number): number => (squared < 1 ? (1 - squared) ** 2 : 0);

function densityLattice(samples: Float64Array, area: Area, radius: number): Lattice {
  const [width, height] = [area.right - area.left, area.bottom - area.top];
  const wanted = radius / clamp(Math.sqrt(MAX_TOUCHES / samples.length), LEAST_CELLS, MOST_CELLS);
  const least = Math.max(Math.sqrt((width * height) / MAX_CELLS), Math.max(width, height) / 2 ** 14);
  const lattice = new Lattice(area, Math.max(wanted, least));
  const { cell, columns, rows, controls } = lattice;
  // No sample may fall between the controls.
  const reach = Math.max(radius / cell, 1.5);
  for (let at = 0; at < samples.length; at += 3) {
    const u = (samples[at] - area.left) / cell + 1,
      v = (samples[at + 1] - area.top) / cell + 1,
      value = samples[at + 2];
    const first = Math.max(Math.ceil(u - reach), 0),
      last = Math.min(Math.floor(u + reach), columns - 1);
    for (let row = Math.max(Math.ceil(v - reach), 0); row <= v + reach && row < rows; row++)
      for (let column = first; column <= last; column++)
        controls[row * columns + column] += value * kernel(((column - u) ** 2 + (row - v) ** 2) / (reach * reach));
  }
  return lattice;
}

export class Field {
  /** What is drawn: values less `values.origin`. */
  readonly lattice: Lattice;
  readonly values: Values;
  /** Below this it fades out; 0 if it never does. */
  readonly fadeBelow: number = 0;
  readonly #hierarchy: Hierarchy;

  /** There is at least one sample, and no gap. With a `radius` it is their density, and without one it interpolates them. */
  constructor(
    readonly samples: Float64Array,
    area: Area,
    readonly radius: number | null,
  ) {
    const count = samples.length / 3;
    if (radius) {
      this.lattice = densityLattice(samples, area, radius);
      const { min, max } = valueListOf(this.lattice.controls);
      this.fadeBelow = Math.max(max, -min, 1e-30) * FADE;
      this.values = { min: Math.min(min, 0), max, leastPositive: this.fadeBelow * FADE, origin: 0 };
    } else {
      const list = new Float64Array(count);
      for (let at = 0; at < count; at++) list[at] = samples[at * 3 + 2];
      const { min, max, origin } = (this.values = valueListOf(list));
      const { left, top, right, bottom } = areaOfSamples(samples, 0);
      const both = areaOfSamples(
        Float64Array.of(left, top, 0, right, bottom, 0, area.left, area.top, 0, area.right, area.bottom),
        0,
      );
      this.lattice = fitLattice(samples, both, min, max, origin);
    }
    this.#hierarchy = new Hierarchy(count, (sample, box) => {
      for (let axis = 0; axis < 3; axis++) box[axis] = box[axis + 3] = axis < 2 ? samples[sample * 3 + axis] : 0;
    });
  }

  /** Visits the samples within a distance, each with the square of its own, in that unit. */
  #visitNear(x: number, z: number, reach: number, visit: (at: number, squared: number) => void): void {
    const { samples } = this;
    const test: BoxTest = (boxes, at) =>
      Math.max(boxes[at] - x, boxes[at + 1] - z, x - boxes[at + 3], z - boxes[at + 4]) < reach ? 0 : Infinity;
    this.#hierarchy.search(test, { far: 0 }, (sample) => {
      const squared = ((samples[sample * 3] - x) / reach) ** 2 + ((samples[sample * 3 + 1] - z) / reach) ** 2;
      if (squared < 1) visit(sample * 3, squared);
    });
  }

  /** Exact, whatever the lattice could not hold. */
  valueAt(x: number, z: number): number {
    const { samples, lattice, radius, values } = this;
    let sum = 0;
    if (radius) {
      this.#visitNear(x, z, radius, (at, squared) => (sum += samples[at + 2] * kernel(squared)));
      return sum;
    }
    // Each near sample offers its own value, moved as the lattice moves, with a weight that is endless at the sample itself.
    const smooth = lattice.at(x, z);
    let total = 1;
    let [onSum, onCount] = [0, 0];
    this.#visitNear(x, z, lattice.cell, (at, squared) => {
      if (squared < 1e-24) return void ([onSum, onCount] = [onSum + samples[at + 2], onCount + 1]);
      const weight = kernel(squared) / squared;
      sum += weight * (samples[at + 2] - values.origin - lattice.at(samples[at], samples[at + 1]));
      total += weight;
    });
    return onCount ? onSum / onCount : clamp(values.origin + smooth + sum / total, values.min, values.max);
  }
}
