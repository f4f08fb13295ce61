#!/usr/bin/env node
// Bundles the core with each scene that it can draw alone, and runs that file; or with `--out FILE`, saves it for another machine.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { decoders } from '../../../scripts/decoders.mjs';
import { shrink } from '../../../scripts/shrink.mjs';
import { unpacked } from '../packages.mjs';

const WEBGPU = 'webgpu@0.6.2';
const SCENES = new URL('../scenes/', import.meta.url);

async function entrySource() {
  const lines = [`import { run } from ${JSON.stringify(fileURLToPath(new URL('run.mjs', import.meta.url)))};`];
  const entries = [];
  for (const url of [...readdirSync(SCENES).map((file) => new URL(file, SCENES)), new URL('warehouse.js', import.meta.url)]) {
    if (!(await import(url)).default.core) continue;
    lines.push(`import scene${entries.length} from ${JSON.stringify(fileURLToPath(url))};`);
    entries.push(`${JSON.stringify(basename(url.pathname, '.js'))}: scene${entries.length}`);
  }
  return [...lines, `await run({ ${entries} });`].join('\n');
}

async function bundle(folder) {
  const entry = join(folder, 'entry.mjs');
  writeFileSync(entry, await entrySource());
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    plugins: [decoders(), shrink()],
    build: {
      write: false,
      target: 'es2022',
      lib: { entry, formats: ['es'] },
      // Only the browser's contenders import the last two, and those never run.
      rolldownOptions: {
        external: /^(node:|webgpu$|three(\/|$)|d3-scene-elements$)/,
        output: { minify: true, codeSplitting: false },
      },
    },
  });
  return output[0].code;
}

const { out } = parseArgs({ options: { out: { type: 'string' } }, strict: false }).values;
const folder = mkdtempSync(join(tmpdir(), 'd3-scene-'));
process.once('exit', () => rmSync(folder, { recursive: true }));
const file = out ?? join(folder, 'bench.mjs');
writeFileSync(file, await bundle(folder));
if (out) console.log(`Beside that file, run: npm install ${WEBGPU} && node ${basename(out)}`);
else {
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(unpacked(WEBGPU), join(folder, 'node_modules', 'webgpu'), 'junction');
  process.exitCode = spawnSync(process.execPath, [file, ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1;
}
