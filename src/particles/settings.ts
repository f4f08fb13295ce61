// What describes an emitter.
import type { Vec2, Vec3 } from '../math/types.js';
import { ORIGIN, UNIT } from '../math/vectors.js';
import { type Kind, numberWhere, shortList, size2, size3 } from '../values/kinds.js';

export const MAX_PARTICLES = 1_000_000;
export const MAX_SIZES = 16;
export const EMITTERS = ['point', 'box', 'sphere', 'disc'] as const;

/** One number, or the two ends that each particle chooses between. */
export type Range = number | `${number}..${number}`;

/** Text splits at `..`; an array holds the two ends. */
export const range = (expected: string, least: number, angles = false): Kind<Range> => ({
  type: 'range',
  expected: `${expected}, or a range such as 1..3`,
  read(value) {
    const parts = typeof value === 'string' ? value.split(/\.\.|…/) : [value].flat();
    const ends = parts.map(numberWhere(expected, (end) => end >= least, angles).read) as number[];
    if (!ends.length || ends.length > 2 || ends.includes(undefined!)) return undefined;
    ends.sort((a, b) => a - b);
    return ends[1] > ends[0] ? `${ends[0]}..${ends[1]}` : ends[0];
  },
});

export const nonNegativeRange = range('a number, 0 or more', 0);
export const sizes = shortList(nonNegativeRange, MAX_SIZES, `up to ${MAX_SIZES} numbers, 0 or more, or ranges such as 1..3`);

/** Two numbers are x and z, as for a plane. */
export const extent: Kind<Vec3> = {
  ...size3,
  expected: 'one, two or three numbers',
  read(value) {
    const flat = size2.read(value);
    return size3.read(value) ?? (flat && [flat[0], 0, flat[1]]);
  },
};

export const spread = numberWhere('an angle, 0 or more', (angle) => angle >= 0, true);

/** The values that decide how particles are born, move and look. */
export const DEFAULT_SETTINGS = {
  rate: 50,
  maxCount: null as number | null,
  lifetime: 2 as Range,
  emitter: 'point' as (typeof EMITTERS)[number],
  emitterSize: UNIT,
  direction: [0, 1, 0] as Vec3,
  spread: 20,
  speed: 1 as Range,
  gravity: ORIGIN,
  drag: 0,
  turbulence: 0,
  spin: 0 as Range,
  sizes: [0.1] as readonly Range[],
  sheet: [1, 1] as Vec2,
  facing: 'screen',
  blend: 'normal' as 'normal' | 'add',
  softness: 0,
  occlude: 'pixel',
  space: 'world' as 'world' | 'local',
  seed: null as number | null,
  paused: false,
};

export type Settings = Readonly<typeof DEFAULT_SETTINGS>;

/** A call of `burst` or `advance`, kept until a frame carries it out. */
export interface Command {
  readonly count: number;
  readonly seconds: number;
  /** What the page had written by then. */
  readonly written: object;
  /** Where the emitter was, if it was in a scene. */
  readonly world?: Float64Array;
  /** In ms. */
  readonly time: number;
}
