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
import { promisify } from 'node:util';
import { Document as Gltf, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco3d from 'draco3d';
import { ROOT } from '../../scripts/serve.mjs';

export const run = promisify(execFile);

/** What the consumer has of its own. They are linked from this checkout, so that the test needs no network. */
const OWN_PACKAGES = ['react', 'react-dom', '@types', 'vue', 'svelte', 'typescript'];

async function dracoTriangle() {
  const document = new Gltf();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', new Float32Array([-1, -1, 0, 2, -1, 0, -1, 2, 0])))
    .setIndices(accessor('SCALAR', new Uint16Array([0, 1, 2])));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]);
  return io.registerDependencies({ 'draco3d.encoder': await draco3d.createEncoderModule() }).writeBinary(document);
}

export async function createConsumer() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'd3-consumer-')));
  process.once('exit', () => rmSync(root, { recursive: true }));
  const installed = join(root, 'node_modules/d3-scene-elements');
  await run('npm', ['pack', '--pack-destination', root], { cwd: ROOT });
  const tarball = join(root, readdirSync(root)[0]);
  mkdirSync(installed, { recursive: true });
  await run('tar', ['xzf', tarball, '-C', installed, '--strip-components=1']);
  const manifest = JSON.parse(readFileSync(join(installed, 'package.json'), 'utf8'));
  for (const name of new Set([...Object.keys(manifest.dependencies).map((name) => name.split('/')[0]), ...OWN_PACKAGES])) {
    symlinkSync(join(ROOT, 'node_modules', name), join(root, 'node_modules', name));
  }
  cpSync(join(ROOT, 'test/package/app'), root, { recursive: true });
  writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
  mkdirSync(join(root, 'public'));
  writeFileSync(join(root, 'public/draco.glb'), await dracoTriangle());
  return { root, installed, manifest };
}
