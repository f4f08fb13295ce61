// A project outside the checkout that has installed the packed library, with test/package/app as its sources.
import { execFile } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ROOT } from '../../scripts/serve.mjs';
import { IfcFile } from '../support/ifc.js';
import { stepBox } from '../support/step.js';
import { writeSnippets } from './manual.js';
import { dracoTriangle, ktx2Square } from './models.js';

export const run = promisify(execFile);

/** What the consumer has of its own. They are linked from this checkout, so that the test needs no network. */
const OWN_PACKAGES = ['react', 'react-dom', '@types', 'vue', 'svelte', 'typescript', 'vitest', '@testing-library'];

export async function createConsumer() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'd3-consumer-')));
  process.once('exit', () => rmSync(root, { recursive: true }));
  const installed = join(root, 'node_modules/d3-scene-elements');
  // npm packs a git URL as it installs one: it clones it, installs its tools and builds it. That takes minutes, and the registry.
  const spec = process.env.FROM_GIT ? `git+${pathToFileURL(ROOT)}` : '.';
  await run('npm', ['pack', spec, '--pack-destination', root], { cwd: ROOT });
  const tarball = join(root, readdirSync(root)[0]);
  mkdirSync(installed, { recursive: true });
  await run('tar', ['xzf', tarball, '-C', installed, '--strip-components=1']);
  const manifest = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of new Set([...Object.keys(manifest.dependencies).map((name) => name.split('/')[0]), ...OWN_PACKAGES])) {
    symlinkSync(join(ROOT, 'node_modules', name), join(root, 'node_modules', name));
  }
  cpSync(join(ROOT, 'test/package/app'), root, { recursive: true });
  writeSnippets(root);
  writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(root, 'public'));
  writeFileSync(join(root, 'public/draco.glb'), await dracoTriangle());
  writeFileSync(join(root, 'public/heavy.glb'), ktx2Square());
  const house = new IfcFile();
  house.element('WALL', 'Wall');
  writeFileSync(join(root, 'public/house.ifc'), house.text);
  writeFileSync(join(root, 'public/box.stp'), stepBox());
  return { root, installed, manifest };
}
