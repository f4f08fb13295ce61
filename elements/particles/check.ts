import { acquireGpu } from '../../gpu/device.js';
import { findMistake } from '../../gpu/particles/kernel.js';
import { cached } from '../../src/math/arrays.js';

/** Emitters with the same text compile it once. */
const checks = new Map<string, Promise<string | undefined>>();

/** The mistake in a page's WGSL, if it has one. */
export function checkParticles(source: string): Promise<string | undefined> {
  const compile = async (): Promise<string | undefined> => findMistake(await acquireGpu(), source);
  return cached(checks, source, () => compile().finally(() => checks.delete(source)));
}
