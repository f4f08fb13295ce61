// Runs every html snippet of the README and the manual. A logged error or a blank scene fails it.
import { expect } from 'chai';
import { afterTest } from '../support/browser.js';
import { IfcFile } from '../support/ifc.js';
import { Gltf } from '../support/models.js';
import { cubes, modelXml, threeMf } from '../support/prints.js';
import { laz } from '../support/scans.js';
import { canvasOf, fixture, pixelsOf } from '../support/scene.js';

const pages = import.meta.glob(['/README.md', '/docs/*.md'], { query: '?raw', import: 'default', eager: true });

function urlOf(content, type) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  afterTest(url, () => URL.revokeObjectURL(url));
  return url;
}

const partsNamedIn = (snippet) => [...snippet.matchAll(/<d3-part name="(.+?)"/g)].map(([, name]) => name);

/** Stands in for the reader's own model, with the parts that the snippet names. */
function modelFor(snippet) {
  const gltf = new Gltf();
  ['body', ...partsNamedIn(snippet)].forEach((name, index) => gltf.node({ name, mesh: gltf.mesh(), translation: [index, 0, 0] }));
  return urlOf(gltf.glb());
}

function building(snippet) {
  const file = new IfcFile();
  for (const type of ['WALL', 'SPACE']) file.element(type, type);
  for (const name of partsNamedIn(snippet)) file.element('SLAB', name);
  return urlOf(file.bytes);
}

const SWATCHES = [
  ['teal', 'white'],
  ['gold', 'black'],
];

const mapImage = () =>
  Uint8Array.from(atob(canvasOf(SWATCHES, 128).toDataURL().split(',')[1]), (character) => character.charCodeAt(0));

const withFiles = (snippet) =>
  snippet
    // A fetch ignores the fragment, so every tile of a map is one image.
    .replace(/(?<=")[^"]*\{z\}[^"]*(?=")/g, () => `${urlOf(mapImage())}#{z}/{x}/{y}`)
    .replace(/(?<=")[\w/-]+\.glb(?=")/g, () => modelFor(snippet))
    .replace(/(?<=")[\w/-]+\.ifc(?=")/g, () => building(snippet))
    .replace(/(?<=")[\w/-]+\.3mf(?=")/g, () => urlOf(threeMf(modelXml(`<object id="1">${cubes()}</object>`))))
    .replace(/(?<=")[\w/-]+\.laz(?=")/g, () => urlOf(laz([{ at: [0, 0, 0] }, { at: [1, 1, 1] }], 3)))
    .replace(/(?<=")[\w/-]+\.(png|jpg|svg)(?=")/g, () => canvasOf(SWATCHES).toDataURL());

/** Resolves package names as a bundler would. */
const withImports = (code) =>
  code
    .replace(
      /(?<=(?:from|import) ')d3-scene-elements(?:\/(d3-\w+))?(?=')/g,
      (_, tag = 'index') => `${location.origin}/elements/${tag}.ts`,
    )
    .replace(/(?<=(?:from|import) ')[\w@/-]+(?=')/g, (name) => `${location.origin}/@id/${name}`);

async function run(snippet) {
  const container = fixture();
  const markup = Object.assign(document.createElement('template'), { innerHTML: withFiles(snippet) }).content;
  container.style.width = '240px';
  for (const script of markup.querySelectorAll('script[src]'))
    expect(script.getAttribute('src')).to.match(/\/d3-scene(\.js|-elements)$/);
  // As in a page, the markup comes to life in the task of its first script, and not while that is being fetched.
  addEventListener('snippet', () => container.append(markup), { once: true });
  const scripts = [...markup.querySelectorAll('script:not([src]):is([type=module], :not([type]))')].map(({ text }) => text);
  for (const text of scripts.length ? scripts : ['']) {
    await import(/* @vite-ignore */ urlOf(`dispatchEvent(new Event('snippet'));${withImports(text)}`, 'text/javascript'));
  }
  const unknown = [...container.querySelectorAll(':not(:defined)')].map((element) => element.localName);
  expect(unknown, 'undefined tags').to.deep.equal([]);
  for (const emitter of container.querySelectorAll('d3-particles')) emitter.advance(0.5);
  const scenes = container.querySelectorAll('d3-scene');
  expect(scenes.length, 'scenes').to.be.above(0);
  for (const scene of scenes) {
    const pixels = await pixelsOf(scene);
    const colours = new Uint32Array(pixels.data.buffer);
    expect(colours.filter((colour) => colour !== colours[0]).length, 'pixels drawn').to.be.above(50);
  }
}

describe('snippets', () => {
  for (const [path, text] of Object.entries(pages)) {
    for (const { 1: snippet, index } of text.matchAll(/^ *```html\n(.*?)^ *```/gms)) {
      it(`${path.slice(1)}:${text.slice(0, index).split('\n').length}`, () => run(snippet));
    }
  }
});
