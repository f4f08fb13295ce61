// What describes an emitter.
import type { Vec2, Vec3 } from '../math/types.js';
import { type Kind, numberWhere } from '../values/kinds.js';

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

/** The values that decide how particles are born and move. */
export interface Settings {
  readonly rate: number;
  readonly maxCount: number | null;
  readonly lifetime: Range;
  readonly emitter: (typeof EMITTERS)[number];
  readonly emitterSize: Vec3;
  readonly direction: Vec3;
  readonly spread: number;
  readonly speed: Range;
  readonly gravity: Vec3;
  readonly drag: number;
  readonly turbulence: number;
  readonly spin: Range;
  readonly sizes: readonly Range[];
  readonly sheet: Vec2;
  readonly facing: string;
  readonly blend: 'normal' | 'add';
  readonly softness: number;
  readonly occlude: string;
  readonly space: 'world' | 'local';
  readonly seed: number | null;
  readonly paused: boolean;
}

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
