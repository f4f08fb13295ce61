// The build for a script tag, into a folder of its own, for tests and the benchmark.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from './serve.mjs';

/** Returns the folder, which lasts until this process exits. */
export async function temporaryBuild({ minify = true, sourcemap = true } = {}) {
  const outDir = mkdtempSync(join(tmpdir(), 'd3-scene-'));
  process.once('exit', () => rmSync(outDir, { recursive: true }));
  await build({
    root: ROOT,
    logLevel: 'error',
    build: {
      outDir,
      minify,
      sourcemap,
      emptyOutDir: false,
      reportCompressedSize: false,
      rolldownOptions: { output: { minify } },
    },
  });
  return outDir;
}
