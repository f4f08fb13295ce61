// The clock of things that repeat for as long as a page is open. `cycles` in gpu/common.wgsl.ts does the same sum in shaders.

export const TICKS_PER_SECOND = 1024;
/** A rate in cycles a second, times this, is how many 2³²nds of a cycle each tick adds. */
export const RATE_STEPS = 2 ** 32 / TICKS_PER_SECOND;

/** Wraps at 32 bits, as does every phase that is worked out from it. */
export const ticksOf = (seconds: number): number => Math.ceil(seconds * TICKS_PER_SECOND) >>> 0;

/** From 0 to 1: how far through its cycle something is that repeats `rate` times a second. */
export const cycles = (rate: number, seconds: number): number =>
  (Math.imul(ticksOf(seconds), Math.round(Math.fround(rate) * RATE_STEPS)) >>> 8) / 2 ** 24;
