// Every element, from the built bundle, on a page with the strictest policy: served beside the page, and from another origin.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { temporaryBuild } from '../../scripts/build.mjs';
import { launch } from '../../scripts/chromium.mjs';
import { open, watchedPage, whenDrawn } from '../../scripts/page.mjs';
import { listen } from '../../scripts/serve.mjs';
import { everyKind, everyOtherKind, IMAGE, MODEL, OPAQUE_IMAGE, SAMPLES, TILE, tilesetOf } from '../support/kinds.js';

const MARKUP = '<img src=x onerror=alert(1)></d3-text><b>&amp;';
const escaped = MARKUP.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const ASSETS = {
  '/clear.png': IMAGE,
  '/opaque.png': OPAQUE_IMAGE,
  '/model.glb': MODEL,
  '/tile.cmpt': TILE,
  '/tileset.json': tilesetOf('tile.cmpt'),
};
const RADIANCE = Buffer.concat([Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n'), Buffer.alloc(8, 128)]);

const SHEET = 'd3-box:state(hover) { --d3-scale: 2 }';

function pageFor(library) {
  const elements = everyKind({
    'd3-box': { label: escaped, title: escaped, cursor: 'pointer', color: 'var(--none, teal)', position: '0 0 5' },
    'd3-text': { text: escaped, 'max-width': '40px', position: '-8 0 0' },
    'd3-particles': { text: '<script type="text/wgsl">fn spawn(p: ptr<function, Particle>) { p.size = 2; }</script>' },
    'd3-light': { type: 'ambient' },
    'd3-tiles': { src: '/tileset.json', attribution: escaped },
  });
  const markup = Object.entries(ASSETS).reduce((text, [path, url]) => text.replaceAll(url, path), elements);
  return `<!doctype html><link rel="stylesheet" href="/page.css"><script type="module" src="${library}/d3-scene.js"></script>
    <d3-scene highlight no-antialias resolution="64 36" ${library ? 'environment="/sky.hdr"' : ''}>
      <d3-camera position="0 0 15" target="0 0 0"></d3-camera>${markup}</d3-scene>
    <d3-scene id="others" no-antialias resolution="32 18"><d3-camera></d3-camera>${everyOtherKind()}</d3-scene>`;
}

describe('under a strict Content Security Policy with Trusted Types', () => {
  let built, browser, context;
  before(async () => {
    built = await temporaryBuild({ sourcemap: false });
    browser = await launch();
    context = await browser.newContext({ viewport: { width: 320, height: 200 } });
  });
  after(() => browser?.close());

  function serveLibrary({ url }, response) {
    if (!/^\/[\w.-]+\.js$/.test(url)) return response.writeHead(204).end();
    response
      .writeHead(200, { 'content-type': 'text/javascript', 'access-control-allow-origin': '*' })
      .end(readFileSync(join(built, url)));
  }

  for (const apart of [false, true]) {
    it(`every element works, and text stays text, from ${apart ? 'another origin' : "the page's origin"}`, async (test) => {
      const cdn = await listen(serveLibrary);
      const library = apart ? cdn.url : '';
      const policy =
        `default-src 'self'; script-src 'self' ${library}; require-trusted-types-for 'script'; ` +
        "trusted-types d3-scene-elements lit-html 'allow-duplicates'";
      const site = await listen((request, response) => {
        const { url } = request;
        if (url === '/')
          response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': policy }).end(pageFor(library));
        else if (url in ASSETS) response.end(Buffer.from(ASSETS[url].split(',')[1], 'base64'));
        else if (url === '/page.css') response.writeHead(200, { 'content-type': 'text/css' }).end(SHEET);
        else if (url === '/sky.hdr') response.end(RADIANCE);
        else serveLibrary(request, response);
      });
      const { page, problems } = await watchedPage(context, 'http://127.0.0.1');
      test.after(() => Promise.all([page.close(), cdn.close(), site.close()]));
      await open(page, site.url);
      await page.locator('d3-particles').evaluate((particles) => particles.advance(1));
      await page.mouse.click(160, 94);
      await page.keyboard.press('PageDown');
      const announced = await page
        .locator('d3-scene')
        .first()
        .evaluate((scene) => scene.shadowRoot.textContent);
      await page.keyboard.down('Alt');
      await page.mouse.down();
      await page.mouse.move(200, 120);
      await page.keyboard.press('Escape');
      await page.mouse.up();
      await page.mouse.move(160, 94);
      await whenDrawn(page);

      const seen = await page
        .locator('d3-scene')
        .first()
        .evaluate(async (scene, markup) => {
          const error = new Promise((resolve) =>
            scene.addEventListener('d3-error', (event) => resolve(event.preventDefault() ?? event.detail.message)),
          );
          scene.querySelector('d3-part').name = markup;
          return {
            shown: [...scene.children].filter((element) => element.getBounds()).map((element) => element.localName),
            error: (await error).includes(markup),
            scale: scene.hoveredShape.worldMatrix[0],
            picture: (await scene.toBlob()).type,
            title: scene.shadowRoot.querySelector('canvas').title,
            images: [document, scene.shadowRoot].flatMap((root) => [...root.querySelectorAll('img')]).length,
          };
        }, MARKUP);
      assert.deepEqual(problems, []);
      assert.ok(announced.includes(MARKUP), announced);
      const shown = Object.keys(SAMPLES).filter((tag) => !/group|geo|grid|legend|light|dimension/.test(tag));
      assert.deepEqual(seen, { shown, error: true, scale: 2, picture: 'image/png', title: MARKUP, images: 0 });
    });
  }

  for (const [name, apart, allowed, expected] of [
    ['simplified in a worker', false, "'wasm-unsafe-eval'", { workers: 1, grew: true }],
    ['simplified on the page, where it may have no worker', true, "'wasm-unsafe-eval'", { grew: true }],
    ['drawn in full, where it may have no WebAssembly', false, '', { workers: 1, grew: false }],
  ]) {
    it(`a heavy mesh is ${name}`, async (test) => {
      const cdn = await listen(serveLibrary);
      const library = apart ? cdn.url : '';
      const policy = `default-src 'self'; script-src 'self' ${library} ${allowed}; require-trusted-types-for 'script'`;
      const markup = `<!doctype html><script type="module" src="${library}/d3-scene.js"></script>
        <d3-scene no-antialias resolution="32 32"><d3-terrain unlit></d3-terrain></d3-scene>`;
      const site = await listen((request, response) => {
        response.setHeader('content-security-policy', policy);
        if (request.url === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(markup);
        else serveLibrary(request, response);
      });
      const { page, problems } = await watchedPage(context, 'http://127.0.0.1');
      test.after(() => Promise.all([page.close(), cdn.close(), site.close()]));
      let workers = 0;
      page.on('worker', () => workers++);
      await open(page, site.url);
      const grew = await page.locator('d3-scene').evaluate(async (scene) => {
        scene.firstChild.heights = Float32Array.from({ length: 240 ** 2 }, (_, at) => Math.sin((at % 240) / 40));
        await scene.whenRendered();
        const { renderer, detailLoaded } = scene.frameLoop;
        const { bytes } = renderer.resources;
        await (await detailLoaded).whenDetailed(renderer.scene);
        return renderer.resources.bytes > bytes * 1.1;
      });
      assert.deepEqual({ grew, ...(!apart && { workers }) }, expected);
      assert.deepEqual(
        problems.filter((problem) => (allowed && !apart) || !/Content Security Policy/.test(problem)),
        [],
      );
    });
  }
});
