#!/usr/bin/env node
// Writes dist/: the single-file bundle, the entries for bundlers, typings and manifests.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, mergeConfig, normalizePath } from 'vite';
import config from '../../vite.build.config.js';
import { decoderLicenses } from '../decoders.mjs';
import { ROOT } from '../serve.mjs';
import { readSources, shorten } from '../shorten.mjs';
import { createProgram, describeElements, tags } from './describe.mjs';
import { customElementsManifest, editorData } from './manifests.mjs';
import { referenceOf } from './reference.mjs';
import { writeTypings } from './typings.mjs';

const DIST = join(ROOT, 'dist');
const { npm_lifecycle_event: script, npm_command: command, INIT_CWD: started } = process.env;

/** The modules that a source imports statically, at any depth. */
function neededBy(source, context) {
  const found = new Set([normalizePath(join(ROOT, source))]);
  for (const id of found) for (const imported of context.getModuleInfo(id)?.importedIds ?? []) found.add(imported);
  return found;
}

/** Keeps a lazy source and its own imports in one file. A page's bundler would make a request of each that another part shares. */
function lazyGroup(source) {
  const debugName = basename(source, '.ts');
  let own, eager;
  const name = (id, context) => {
    own ??= neededBy(source, context);
    eager ??= neededBy('elements/index.ts', context);
    return own.has(id) && !eager.has(id) ? debugName : null;
  };
  return { name, debugName, includeDependenciesRecursively: false };
}

/** Modules that one part loads on first use and another imports outright. Unless they are entries, each needs a helper's chunk. */
function importedBothWays() {
  const targets = (pattern) =>
    [...readSources()].flatMap(([path, code]) => [...code.matchAll(pattern)].map(([, name]) => join(path, '..', `${name}.ts`)));
  const outright = new Set(targets(/^(?:import|export) (?!type )[^;(]*'(\.[^']*)\.js';/gm));
  return targets(/\bimport\('(\.[^']*)\.js'\)/g).filter((path) => outright.has(path));
}

async function bundle() {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const input = {
    index: 'elements/index.ts',
    core: 'gpu/index.ts',
    ...Object.fromEntries(importedBothWays().map((path) => [basename(path, '.ts'), path])),
    ...Object.fromEntries(tags().map((tag) => [tag, `elements/${tag}.ts`])),
  };
  // The build adapts these two: on a server, Lit's own package would define a stand-in `customElements`.
  const external = Object.keys(dependencies).filter((name) => !['lit', 'gl-matrix'].includes(name));
  await build({ ...config, configFile: false });
  const split = mergeConfig(config, { configFile: false, logLevel: 'warn', build: { outDir: join(DIST, 'lib') } });
  split.plugins = config.plugins.map((plugin) => (plugin.name === 'shorten' ? shorten({ core: input.core }) : plugin));
  const { output, ...options } = config.build.rolldownOptions;
  // Here each tag keeps a file of its own, for the page's bundler to choose from.
  const groups = [lazyGroup('gpu/renderer.ts')];
  split.build.rolldownOptions = {
    ...options,
    input,
    external,
    output: { ...output, chunkFileNames: '[name].js', codeSplitting: { groups } },
  };
  await build(split);
  for (const folder of [DIST, join(DIST, 'lib')]) appendFileSync(join(folder, 'licenses.md'), decoderLicenses());
}

if (script === 'docs') writeFileSync(join(ROOT, 'docs/reference.md'), referenceOf(await describeElements()));
// npm runs `prepare` for a pack or a git dependency, which need the build, and for an install in this folder, which does not.
else if (!(script === 'prepare' && ['install', 'ci'].includes(command) && join(started, '/') === ROOT)) {
  await bundle();
  const types = join(DIST, 'types');
  const program = createProgram({ noEmit: false, declaration: true, emitDeclarationOnly: true, outDir: types, rootDir: ROOT });
  const description = await describeElements(program);
  writeTypings(types, program, description);
  writeFileSync(join(DIST, 'custom-elements.json'), JSON.stringify(customElementsManifest(description)));
  writeFileSync(join(DIST, 'html-custom-data.json'), JSON.stringify(editorData(description)));
  writeFileSync(join(DIST, 'lib/types-only.js'), 'export {};\n');
}
