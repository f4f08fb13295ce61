// Servers that refuse, files that are damaged, and keys.
import { expect } from 'chai';
import { frameUntil, screenshot } from '../../support/browser.js';
import { CLEAR, GREEN, RED } from '../../support/colors.js';
import { bytesOf } from '../../support/models.js';
import { collectErrors, countDifferent, pixelsOf, pixelsOfImage } from '../../support/scene.js';
import { skip } from '../../support/tiles/clock.js';
import { serve } from '../../support/tiles/server.js';
import { box, floors, glb, tile, tileset } from '../../support/tiles/tilesets.js';
import { expectMessage } from '../../support/watch.js';
import {
  countOf,
  expectGround,
  heightsOver,
  inGeo,
  look,
  mapTag,
  plain,
  serveMap,
  servePyramid,
  someFrames,
  start,
  tilesTag,
} from './support.js';

const AREA = [-64, -64, 64, 64];
/** The two western children of the root. */
const WEST = /^1-0/;
const brokenOff = () => new Response(new ReadableStream({ pull: (stream) => stream.error(new TypeError('network error')) }));

/** A view of level 1, where some tiles get `failure(request, site)` for an answer. */
function startFailing(pattern, failure) {
  const [site, errors] = [servePyramid(), collectErrors()];
  site.answer = (request) => (request.path.match(pattern) ? failure(request, site) : undefined);
  return { site, errors, ...start(tilesTag(site), 140) };
}

const untilGreen = (scene) => frameUntil(() => `${heightsOver(scene, -30, -31)} ${heightsOver(scene, -30, 31)}` === '-0.5 -0.5');

describe('a tile that fails', () => {
  for (const [name, failure, retried, cause = /./] of [
    ['404', () => 404, 'at no time', /404/],
    ['403', () => 403, 'with another hook', /403/],
    ['a file that is cut short', ({ path }, { files }) => files[path].slice(0, -30), 'at no time'],
    ['a page in place of a file', () => bytesOf('<!doctype html><title>Sign in</title>'), 'at no time'],
    ['408', () => 408, 'by itself', /408/],
    ['429', () => 429, 'by itself', /429/],
    ['500', () => 500, 'by itself', /500/],
    ['no connection', () => Promise.reject(new TypeError('Failed to fetch')), 'by itself'],
    ['a transfer that breaks off', brokenOff, 'by itself'],
  ]) {
    it(`leaves its parent, is one error, and is tried again ${retried}: ${name}`, async () => {
      const { scene, tiles, site, errors } = startFailing(WEST, failure);
      await expectGround(scene, [-30, -30, RED], [-30, 30, RED]);
      site.answer = null;
      skip(60_000);
      if (retried === 'by itself') await untilGreen(scene);
      else {
        await someFrames();
        expect(site.paths(WEST)).to.have.length(2);
        tiles.transformRequest = () => {};
      }
      await scene.whenRendered();
      expect(errors).to.have.length(1);
      expect(errors[0]).to.match(cause);
      await expectGround(scene, [-30, -30, retried === 'at no time' ? RED : GREEN]);
    });
  }

  it('waits twice as long each time, up to a minute, and only while it is in view', async () => {
    const { scene, site, errors } = startFailing(/^1-0/, ({ path }) => (path === '1-0-0.glb' ? 503 : 404));
    await scene.whenRendered();
    const tries = () => site.asked('1-0-0');
    // A busy machine may have let some waits pass already, so each is measured between its own two requests.
    for (const [before, seconds] of [1, 2, 4, 8, 16, 32, 60, 60].entries()) {
      for (const share of [0.7, 0.3]) {
        if (tries().length > before + 1) break;
        skip(seconds * 1000 * share);
        await someFrames();
      }
      await frameUntil(() => tries().length > before + 1);
      expect((tries()[before + 1].time - tries()[before].time) / 1000).to.be.within(seconds * 0.95, seconds + 3.9);
    }
    expect(errors.map((message) => /503|404/.exec(message)?.[0]).sort()).to.deep.equal(['404', '503']);
    look(scene, 140, 900);
    await scene.whenRendered();
    const { length } = site.requests;
    skip(120_000);
    await someFrames();
    expect(site.requests).to.have.length(length);
  });

  it('holds back every request after a 429, for as long as Retry-After says', async () => {
    const { scene, site } = startFailing('1-0-0', () => new Response('', { status: 429, headers: { 'retry-after': '100' } }));
    await scene.whenRendered();
    site.answer = null;
    const { length } = site.requests;
    look(scene, 20, 40, 40);
    skip(70_000);
    await someFrames();
    expect(site.paths().slice(length)).to.deep.equal([]);
    skip(30_000);
    await frameUntil(() => `${heightsOver(scene, 40, 41)}` === '-1');
  });

  it('is given up after 30 s of silence, and tried again', async () => {
    const { scene, site, errors } = startFailing(WEST, () => new Promise(() => {}));
    await frameUntil(() => site.asked(WEST).length === 2);
    await someFrames();
    skip(30_000);
    await frameUntil(() =>
      site
        .asked(WEST)
        .slice(0, 2)
        .every(({ signal }) => signal.aborted),
    );
    site.answer = null;
    await scene.whenRendered();
    skip(1000);
    await untilGreen(scene);
    expect(errors).to.have.length(1);
  });

  it('is one error and an empty picture if it is the tileset itself, which may come back', async () => {
    const errors = collectErrors();
    const looped = tileset(tile(box(AREA), 'tileset.json', 99));
    for (const file of [
      undefined,
      bytesOf('{"asset'),
      {},
      { asset: { version: '1.0' }, root: { boundingVolume: { box: [1] } } },
      looped,
    ]) {
      await expectGround(start(tilesTag(serve({ 'tileset.json': file }))).scene, [0, 0, CLEAR]);
      expect(errors, JSON.stringify(file)).to.have.length(1);
      expect(errors.pop())
        .to.match(/^<d3-tiles>/)
        .and.not.match(/undefined|cannot read|not iterable|not a function/i);
    }
    const { scene, site } = startFailing('json', () => 500);
    await scene.whenRendered();
    site.answer = null;
    skip(60_000);
    await untilGreen(scene);
  });

  it('leaves the parent of a map image that is damaged', async () => {
    const errors = collectErrors();
    const site = serveMap((z) => (z < 3 ? plain(RED) : plain(GREEN).slice(0, 40)));
    await expectGround(start(inGeo('0 0', mapTag(site))).scene, [-20, -20, RED], [20, 20, RED]);
    expect(errors).to.have.length(1);
  });
});

describe('keys', () => {
  it('go with each request, from the query or from any form of the hook', async () => {
    const [site, other] = [servePyramid(), servePyramid()];
    const { scene, tiles } = start(tilesTag(site, '', 'tileset.json?key=a'), 140);
    const given = [];
    tiles.transformRequest = async (url) => {
      given.push(url);
      if (url.includes('1-0-0')) return url.replace(site.base, other.base);
      if (url.includes('1-0-1')) return { url: `${url}&more=b`, headers: { Authorization: 'Bearer c' } };
      if (url.includes('1-1-0')) return { headers: { Authorization: 'Bearer d' } };
      if (url.includes('1-1-1')) return new Response(site.files['1-1-1.glb']);
    };
    await expectGround(scene, [-30, -30, GREEN], [30, 30, GREEN]);
    expect(given.filter((url) => url.startsWith(site.base) && url.endsWith('?key=a'))).to.have.length(6);
    expect(
      site.requests.map(({ path, query, headers }) => `${path} ${query} ${headers.get('authorization')}`).sort(),
    ).to.deep.equal([
      '0-0-0.glb key=a null',
      '1-0-1.glb key=a&more=b Bearer c',
      '1-1-0.glb key=a Bearer d',
      'tileset.json key=a null',
    ]);
    expect(other.paths()).to.deep.equal(['1-0-0.glb']);
  });

  it('are in no message, whatever fails', async () => {
    const logged = expectMessage('<d3-tiles>');
    const heard = [];
    const echo = ({ path, query }) => `${path}?${query}`;
    const secret = (url) => ({ url: `${url}&token=SECRET`, headers: { Authorization: 'SECRET' } });
    for (const [pattern, failure, hook = secret] of [
      ['json', () => 401],
      ['json', (request) => bytesOf(echo(request))],
      [WEST, (request) => new Response(echo(request), { status: 403, statusText: echo(request) })],
      [WEST, (request) => Promise.reject(new TypeError(`Failed to fetch ${echo(request)}`))],
      [WEST, (request) => bytesOf(echo(request))],
      // The browser's own words for these repeat them.
      ['', () => {}, () => ({ headers: { Authorization: 'SECRET\nSECRET' } })],
      ['', () => {}, (url) => url.replace('//', '//me:SECRET@')],
      ['', () => {}, (url) => Promise.reject(new Error(`No token for ${url}`))],
    ]) {
      const site = servePyramid({ levels: 2 });
      site.answer = (request) => (request.path.match(pattern) ? failure(request) : undefined);
      const { scene, tiles } = start(tilesTag(site, '', 'tileset.json?key=SECRET'), 140);
      tiles.transformRequest = hook;
      const { length } = heard;
      tiles.addEventListener('d3-error', ({ detail }) =>
        heard.push(
          Object.values(detail)
            .map((part) => `${part} ${part?.cause}`)
            .join(),
        ),
      );
      await scene.whenRendered();
      scene.remove();
      expect(heard, `${failure} ${hook}`).to.have.length(length + 1);
    }
    expect([...heard, ...logged].filter((message) => message.includes('SECRET'))).to.deep.equal([]);
  });

  it("stay on the tileset's own server: files elsewhere are refused, unasked", async () => {
    const errors = collectErrors();
    const textured = glb({ ...floors(AREA), uvs: Array(8).fill(0) }, GREEN, (gltf) => {
      const index = gltf.add('textures', { source: gltf.add('images', { uri: 'https://tiles.invalid/a.png' }) });
      gltf.json.materials[0].pbrMetallicRoughness.baseColorTexture = { index };
    });
    for (const uri of ['https://tiles.invalid/a.glb', '//tiles.invalid/more.json', 'textured.glb']) {
      const site = serve({
        'tileset.json': tileset(tile(box(AREA), 'a.glb', 99, { children: [tile(box(AREA), uri)] })),
        'a.glb': glb(floors(AREA), RED),
        'textured.glb': textured,
      });
      const { scene, tiles } = start(tilesTag(site, '', 'tileset.json?key=SECRET'));
      const given = [];
      tiles.transformRequest = (url) => void given.push(url);
      if (uri.includes('//')) await expectGround(scene, [0, 0, RED]);
      else await scene.whenRendered();
      expect([site.foreign, given.filter((url) => !url.startsWith(site.base))], uri).to.deep.equal([[], []]);
      expect(errors, uri).to.have.length(1);
      expect(errors.pop()).not.to.contain('SECRET');
    }
  });
});

it('an attribution is text, in each view and in pictures, for as long as its tiles are there', async () => {
  const text = '<b>© Us</b> &amp;';
  const { scene, tiles } = start(tilesTag(servePyramid()), 60);
  scene.insertAdjacentHTML('afterend', '<d3-view style="width:100px;height:100px"></d3-view><style></style>');
  const view = Object.assign(scene.nextSibling, { for: scene });
  const shown = async () => {
    await Promise.all([scene.whenRendered(), view.whenRendered()]);
    return [scene, view].map(({ shadowRoot }) => shadowRoot.querySelector('[part~=attribution]')?.textContent ?? '');
  };
  const written = async () => countDifferent(pixelsOfImage(await createImageBitmap(await scene.toBlob())), await pixelsOf(scene));
  tiles.attribution = text;
  expect(await shown()).to.deep.equal([text, text]);
  expect(scene.shadowRoot.querySelector('b')).to.equal(null);
  expect(await written()).to.be.within(50, 5000);
  view.nextSibling.textContent = '::part(attribution) { background: red }';
  expect(countOf(await screenshot(scene), RED)).to.be.above(50);
  tiles.remove();
  expect([await shown(), await written()]).to.deep.equal([['', ''], 0]);
});
