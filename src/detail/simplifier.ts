// The job that simplifies meshes.
import { defineJob, type JobContext } from '../models/decoders/serve.js';
import { buildClusters, buildLevels } from './build.js';
import type { Simplifier } from './simplify.js';
import type { Simplified, Source } from './source.js';

/** Importing them compiles their WebAssembly, which the page's thread need not do. */
async function start(): Promise<Simplifier> {
  const { MeshoptSimplifier } = await import('meshoptimizer/simplifier');
  await MeshoptSimplifier.ready;
  const { MeshoptEncoder } = await import('meshoptimizer/encoder');
  await MeshoptEncoder.ready;
  return { ...MeshoptSimplifier, reorderMesh: MeshoptEncoder.reorderMesh };
}

/** Gives nothing where WebAssembly is refused. */
async function run(sources: Source[], { pause }: JobContext): Promise<Simplified[]> {
  const simplifier = await start().catch(() => undefined);
  if (!simplifier) return [];
  const results: Simplified[] = [];
  for (const source of sources) {
    const steps = (source.clustered ? buildClusters : buildLevels)(simplifier, source);
    let step = steps.next();
    for (; !step.done; step = steps.next()) if (pause) await pause();
    results.push(step.value);
  }
  return results;
}

export const job = defineJob(import.meta.url, run);
