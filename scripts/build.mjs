// The real build, into a folder of its own, for tests and the benchmark.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, mergeConfig } from 'vite';
import config from '../vite.build.config.js';

/** Returns the folder, which lasts until this process exits. `options` override Vite's `build` options. */
export async function temporaryBuild(options = {}) {
  const outDir = mkdtempSync(join(tmpdir(), 'd3-scene-'));
  process.once('exit', () => rmSync(outDir, { recursive: true }));
  await build(
    mergeConfig(config, {
      configFile: false,
      logLevel: 'error',
      build: { outDir, emptyOutDir: false, reportCompressedSize: false, ...options },
    }),
  );
  return outDir;
}
