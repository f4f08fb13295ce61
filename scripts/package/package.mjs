#!/usr/bin/env node
// Writes dist/: the single-file bundle, the entries for bundlers, typings and manifests.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { ROOT } from '../serve.mjs';
import { createProgram, describeElements } from './describe.mjs';
import { cssEditorData, customElementsManifest, editorData } from './manifests.mjs';
import { referenceOf } from './reference.mjs';
import { writeTypings } from './typings.mjs';

const DIST = join(ROOT, 'dist');
const { npm_lifecycle_event: script, npm_command: command, INIT_CWD: started } = process.env;

async function bundle() {
  await build({ root: ROOT });
  await build({ root: ROOT, mode: 'lib', logLevel: 'warn' });
}

if (script === 'docs') writeFileSync(join(ROOT, 'docs/reference.md'), referenceOf(await describeElements()));
// npm runs `prepare` for a pack or a git dependency, which need the build, and for an install in this folder, which does not.
else if (!(script === 'prepare' && ['install', 'ci'].includes(command) && join(started, '/') === ROOT)) {
  await bundle();
  const types = join(DIST, 'types');
  const program = createProgram({
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    stripInternal: true,
    outDir: types,
    rootDir: ROOT,
  });
  const description = await describeElements(program);
  writeTypings(types, program, description);
  writeFileSync(join(DIST, 'custom-elements.json'), JSON.stringify(customElementsManifest(description)));
  writeFileSync(join(DIST, 'html-custom-data.json'), JSON.stringify(editorData(description)));
  writeFileSync(join(DIST, 'css-custom-data.json'), JSON.stringify(cssEditorData(description)));
  writeFileSync(join(DIST, 'lib/types-only.js'), 'export {};\n');
}
