// The parts that load late, from the built bundle, on a server that delays, fails and hangs.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { decode, encode } from 'fast-png';
import { temporaryBuild } from '../../scripts/build.mjs';
import { lastingContext, launch } from '../../scripts/chromium.mjs';
import { listen } from '../../scripts/serve.mjs';
import { dracoTriangle, ktx2Square } from './models.js';

const ASSETS = {
  '/draco.glb': await dracoTriangle(),
  '/ktx2.glb': ktx2Square(),
  '/red.png': encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(255, 0, 0) }),
  '/heights.png': encode({ width: 2, height: 2, depth: 16, channels: 1, data: Uint16Array.of(0, 0, 0, 65_535) }),
};
const MODEL = '<d3-model src="draco.glb"></d3-model>';
const PARTICLES = '<d3-particles paused></d3-particles>';
const TERRAIN = '<d3-terrain src="heights.png"></d3-terrain>';
const SHADOW = '<d3-light direction="-1 -2 -1" shadow></d3-light>';
const CROWD = '<d3-sphere size="0.1"></d3-sphere>'.repeat(40);
const PIN = '<d3-html position="0 1 0"><b>Pin</b></d3-html>';
const COPIES = '<d3-instances positions="2 0 0, 4 0 0"><d3-box edges="red" clip="0 1 0 0"></d3-box></d3-instances>';
const ALL = `${MODEL}<d3-model src="ktx2.glb"></d3-model>${PARTICLES}${TERRAIN}<d3-grid></d3-grid>`;
const DATA = `<d3-camera position="0 0 20" target="0 0 0" projection="orthographic" height="10"></d3-camera>
  <d3-plane size="40" rotation="90 0 0" position="0 0 1" color="black" unlit></d3-plane>
  <d3-box size="4" position="0 0 5" value="0" colormap="category10" edges="black" unlit></d3-box>
  <d3-line points="0 0 0, 1 0 0" values="0 1"></d3-line><d3-points positions="2 0 0" values="1"></d3-points>
  <d3-instances positions="-4 0 5, -4 2 5" values="0 1" edges="black" outline="black"><d3-box></d3-box></d3-instances>
  <d3-tube points="0 0 0, 0 1 0"></d3-tube><d3-heatmap samples="0 0 3, 1 1 7" hidden></d3-heatmap>`;
const CHUNKS = ['basis', 'draco', 'effects', 'heavy-duty', 'open', 'png-decoder', 'shaders'];

const chunkOf = (path) => /^\/?(.*)-[\w-]{8}\.js/.exec(path)?.[1];

/** Runs in the page. */
function addHelpers() {
  const errors = [];
  addEventListener('d3-error', (event) =>
    errors.push(event.preventDefault() ?? `${event.target.closest('d3-scene').id} ${event.detail.message}`),
  );
  Object.assign(globalThis, {
    errors,
    add(id, markup) {
      const scene = `<d3-scene id="${id}" no-antialias resolution="32 32"><d3-box></d3-box>${markup}</d3-scene>`;
      document.body.insertAdjacentHTML('beforeend', scene);
      document.querySelector(`#${id} d3-particles`)?.advance(1);
    },
    async drawn(id) {
      await document.getElementById(id).whenRendered();
      const { triangles, drawCalls } = document.getElementById(id).stats;
      return { triangles, drawCalls };
    },
  });
}

describe('late parts', { timeout: 280_000 }, () => {
  let built, browser, context;
  before(async () => {
    built = await temporaryBuild({ sourcemap: false });
    browser = await launch();
    context = await lastingContext(browser, { viewport: { width: 120, height: 300 } });
  });
  after(() => browser?.close());

  /** `statusOf(chunk, earlierRequests)` gives a late chunk's status, or a promise of it. */
  async function visit(test, statusOf) {
    const requests = [];
    const site = await listen(async ({ url }, response) => {
      const chunk = chunkOf(url);
      const status = chunk
        ? await statusOf(chunk, requests.push(chunk) && requests.filter((other) => other === chunk).length - 1)
        : 200;
      const [path] = url.split('?');
      if (status !== 200) response.writeHead(status).end();
      else if (path.endsWith('.js')) response.setHeader('content-type', 'text/javascript').end(readFileSync(join(built, path)));
      else if (path in ASSETS) response.end(ASSETS[path]);
      else
        response.setHeader('content-type', 'text/html').end('<!doctype html><script type="module" src="d3-scene.js"></script>');
    });
    const page = await context.newPage();
    const uncaught = [];
    page.on('pageerror', (error) => uncaught.push(error.message));
    test.after(async () => {
      await Promise.all([page.close(), site.close()]);
      assert.deepEqual(uncaught, []);
    });
    await page.addInitScript(addHelpers);
    await page.goto(site.url);
    const call = (name, ...values) => page.evaluate(([name, values]) => globalThis[name](...values), [name, values]);
    return {
      page,
      requests,
      add: (id, markup) => call('add', id, markup),
      drawn: (id) => call('drawn', id),
      errors: () => page.evaluate(() => globalThis.errors.splice(0).sort()),
    };
  }

  it('import only the entry, so each takes one request and can be retried, and decoders import nothing', () => {
    const decoders = ['basis', 'draco', 'meshopt_decoder', 'png-decoder'];
    const chunks = readdirSync(built).filter(chunkOf);
    assert.ok(chunks.length > decoders.length);
    for (const name of chunks) {
      const imports = readFileSync(join(built, name), 'utf8').match(/(?<=\b(from|import) ?["'])\.\/[^"']+/g) ?? [];
      const others = imports.filter((path) => path !== './d3-scene.js' || decoders.includes(chunkOf(name)));
      assert.deepEqual(others, [], name);
    }
  });

  it("are not asked for by the README's page, with a translucent outlined sphere", async (test) => {
    const { page, requests } = await visit(test, () => 200);
    const [scene] = /<d3-scene .*?(?=<\/d3-scene>)/s.exec(readFileSync(new URL('../../README.md', import.meta.url), 'utf8'));
    await page.evaluate((markup) => {
      document.body.innerHTML = `${markup}<d3-sphere position="-3 1 0" opacity="0.5" outline="blue"></d3-sphere></d3-scene>`;
      return document.querySelector('d3-scene').whenRendered();
    }, scene);
    assert.deepEqual(requests, []);
  });

  it('leave frames, bounds and properties working until they come, with no pin shown unplaced', async (test) => {
    let answer;
    const status = new Promise((resolve) => (answer = resolve));
    const { page, add, drawn, errors, requests } = await visit(test, () => status);
    const pinWidth = () => page.evaluate(() => document.querySelector('d3-html b').getBoundingClientRect().width);
    await add('a', SHADOW + CROWD + PIN + COPIES);
    await page.waitForFunction(() => document.getElementById('a').stats.frames > 0);
    const early = await page.evaluate(() => document.getElementById('a').stats.drawCalls);
    assert.equal(await page.evaluate(() => document.querySelector('d3-instances').getBounds().max[0]), 4.5);
    assert.equal(await pinWidth(), 0);
    answer(200);
    assert.ok(early > 0 && (await drawn('a')).drawCalls > early);
    assert.ok((await pinWidth()) > 0);
    assert.deepEqual([requests.sort(), await errors()], [['edges', 'effects', 'heavy-duty', 'instances', 'pins'], []]);
    assert.equal(await page.evaluate(async () => (await document.getElementById('a').toBlob()).type), 'image/png');
  });

  it('take a Draco model two requests after the entry', async (test) => {
    const { add, drawn, requests } = await visit(test, () => 200);
    await add('a', MODEL);
    assert.deepEqual([(await drawn('a')).triangles, requests], [13, ['open', 'draco']]);
  });

  it('leave out what has values until the chunk of data comes, and then answer and draw it', async (test) => {
    let release;
    const held = new Promise((resolve) => (release = () => resolve(200)));
    const { page, add, drawn, errors, requests } = await visit(test, (chunk) => (chunk === 'data' ? held : 200));
    await add('a', `<d3-colormap scheme="virdis"></d3-colormap>${DATA}`);
    const answers = () =>
      page.evaluate(() => {
        globalThis.loose ??= Object.assign(document.createElement('d3-colormap'), { scheme: 'category10' });
        globalThis.loaded ??= new Promise((resolve) => globalThis.loose.addEventListener('d3-load', () => resolve()));
        const [heatmap, points, tube] = ['heatmap', 'points', 'tube'].map((tag) => document.querySelector(`d3-${tag}`));
        return [globalThis.loose.colorOf(0), heatmap.valueAt(1, 1), !!tube.getBounds(), points.getBounds().max[0]];
      });
    const colors = async () => {
      await page.waitForFunction(() => document.getElementById('a').stats.frames);
      const { data, channels } = decode(await page.locator('#a').screenshot());
      return Array.from({ length: data.length / channels }, (_, at) => `${data.subarray(at * channels, at * channels + 3)}`);
    };
    assert.deepEqual(await answers(), [null, null, false, 2]);
    assert.match(`${await errors()}`, /scheme="virdis": expected a scheme/);
    const before = await colors();
    release();
    await Promise.all([drawn('a'), page.evaluate(() => globalThis.loaded)]);
    assert.deepEqual(await answers(), ['rgb(31, 119, 180)', 7, true, 2]);
    const covered = (await colors()).flatMap((color, at) => (color === '31,119,180' ? [before[at]] : []));
    assert.ok(covered.length > 100);
    assert.deepEqual(
      [new Set(covered), requests.filter((chunk) => chunk === 'data'), await errors()],
      [new Set(['0,0,0']), ['data'], []],
    );
  });

  it('each bring what one image, underline, contour, flow or shared plane needs, and are waited for', async (test) => {
    const facing = 'size="40" rotation="90 0 0" unlit';
    const square = 'positions="-9 -9 1, 9 -9 1, 9 9 1, -9 -9 1, 9 9 1, -9 9 1"';
    for (const [markup, chunks, color] of [
      [`<d3-plane ${facing} position="0 0 1" map="red.png"></d3-plane>`, ['images'], '255,0,0'],
      ['<d3-billboard position="0 0 2" size="40" src="red.png"></d3-billboard>', ['images', 'instances'], '255,0,0'],
      ['<d3-text position="0 0 2" decoration="underline" color="red" background="red">gypsy</d3-text>', ['underline'], '255,0,0'],
      [`<d3-mesh ${square} contours="[50]" color="red" unlit></d3-mesh>`, ['data'], '255,0,0'],
      ['<d3-tube points="0 -9 1, 0 9 1" radius="0.1" flow="1e-6" opacity="0.5"></d3-tube>', ['data', 'heavy-duty']],
      [
        ['blue', 'red'].map((color) => `<d3-plane ${facing} position="0 0 1" color="${color}"></d3-plane>`).join(''),
        ['heavy-duty'],
        '255,0,0',
      ],
    ]) {
      const { page, add, drawn, errors, requests } = await visit(test, () => delay(200, 200));
      await add('a', `<d3-camera position="0 0 5" target="0 0 0"></d3-camera>${markup}`);
      await drawn('a');
      assert.deepEqual([requests.sort(), await errors()], [chunks, []], markup);
      const { data, width, height, channels } = decode(await page.locator('#a').screenshot());
      const middle = ((height >> 1) * width + (width >> 1)) * channels;
      if (color) assert.equal(`${data.subarray(middle, middle + 3)}`, color, markup);
      await page.close();
    }
  });

  it('bring the style engine for each way to style a shape, and show no picture before a known one', async (test) => {
    const box = (attributes = '') => `<d3-box id="box" ${attributes}></d3-box>`;
    const rule = '<style>#box { --d3-size: 4 }</style>';
    const component = `<div><template shadowrootmode="open">${rule}${box()}</template></div>`;
    for (const [markup, withheld, script = ''] of [
      [rule + box(), true],
      [component, true],
      [box('style="--d3-size: 4"'), true],
      [`<div style="--side: 4">${box('size="var(--side)"')}</div>`, true],
      [`<style>#far { display: none }</style>${box('size="4"')}<d3-box id="far" size="9"></d3-box>`, false],
      [box(), false, `box.animate({ '--d3-size': ['4 4 4', '4 4 4'] }, 1e6)`],
      [
        `<style>#box { margin: 0 }</style>${box()}`,
        false,
        `document.styleSheets[0].cssRules[0].style.setProperty('--d3-size', 4)`,
      ],
    ]) {
      let release;
      const held = new Promise((resolve) => (release = () => resolve(200)));
      const { page, drawn, errors, requests } = await visit(test, () => held);
      const scenes = `<d3-scene id="a" no-antialias resolution="32 32"><d3-group id="all">${markup}</d3-group></d3-scene>`;
      await page.evaluate((scenes) => document.body.setHTMLUnsafe(scenes), scenes);
      if (script) {
        await drawn('a');
        assert.deepEqual(requests, [], markup);
        await page.evaluate(`void ${script}`);
      } else if (withheld) {
        await page.waitForFunction('a.frameLoop.renderer');
        await page.waitForTimeout(500);
        assert.equal(await page.evaluate('a.stats.frames'), 0, markup);
      } else await page.waitForFunction('a.stats.frames');
      release();
      await drawn('a');
      assert.deepEqual([await page.evaluate('all.getBounds().max[0]'), requests, await errors()], [2, ['cascade'], []], markup);
      await page.close();
    }
  });

  it('are fetched again after a 503, with no error', async (test) => {
    const { add, drawn, errors, requests } = await visit(test, (chunk, earlier) => (earlier ? 200 : 503));
    await add('a', ALL);
    assert.deepEqual([(await drawn('a')).triangles, await errors()], [17, []]);
    assert.deepEqual([...new Set(requests.filter((chunk, at) => requests.indexOf(chunk) < at))].sort(), CHUNKS);
  });

  it('are reported in every scene when gone, cost nothing else, and load when they are back', async (test) => {
    let status = 404;
    const { add, drawn, errors } = await visit(test, () => status);
    for (const id of ['a', 'b']) {
      await add(id, MODEL + PARTICLES + TERRAIN);
      assert.equal((await drawn(id)).triangles, 14);
      assert.deepEqual(
        (await errors()).map((message) => message.replace(/ \(.*\)/, '')),
        [
          `${id} <d3-model>: src="/draco.glb": the library's model readers could not be loaded`,
          `${id} <d3-particles>: the library's particle system and material compiler could not be loaded`,
          `${id} <d3-terrain>: src="heights.png": the library's PNG decoder could not be loaded, so heights have only 8 bits`,
        ],
      );
    }
    const without = await drawn('a');
    status = 200;
    await add('c', MODEL + PARTICLES + TERRAIN);
    assert.deepEqual([(await drawn('c')).triangles, await errors()], [15, []]);
    assert.ok((await drawn('a')).drawCalls > without.drawCalls, 'the emitter that had failed is drawn too');
  });

  it("decode on the main thread when the worker's request hangs", async (test) => {
    const { add, drawn, errors, requests } = await visit(test, (chunk, earlier) => (earlier ? new Promise(() => {}) : 200));
    await add('a', '<d3-model src="ktx2.glb"></d3-model>');
    assert.deepEqual([(await drawn('a')).triangles, await errors(), requests], [14, [], ['open', 'basis', 'basis']]);
  });

  it('leave the rest drawing while they hang, hold up no scene that has dropped them, and are asked for again', async (test) => {
    const { page, add, drawn, errors } = await visit(test, (chunk, earlier) =>
      earlier || chunk === 'draco' ? 200 : new Promise(() => {}),
    );
    await add('a', MODEL + PARTICLES + TERRAIN);
    await add('b', MODEL + PARTICLES + TERRAIN);
    await page.evaluate(() => document.querySelectorAll('#b :not(d3-box)').forEach((element) => element.remove()));
    assert.equal((await drawn('b')).triangles, 12);
    await page.evaluate(() => document.getElementById('a').append(document.createElement('d3-box')));
    await page.waitForFunction(() => document.getElementById('a').stats.triangles === 24);
    assert.deepEqual([(await drawn('a')).triangles, await errors()], [27, []]);
  });
});
