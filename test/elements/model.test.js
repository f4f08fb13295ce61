import { expect } from 'chai';
import { afterTest, emulateMedia, nextFrame } from '../support/browser.js';
import { mouse, pointIn } from '../support/input.js';
import { Gltf, png, SQUARE } from '../support/models.js';
import { collectErrors, countDifferent, expectColor, expectNear, FRONT, mount, pixelsOf } from '../support/scene.js';

const [RED, GREEN, BLUE, CLEAR] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]];

/** A red body at x = -2, which holds a green lid 2 above it; and an unnamed blue square at x = 2. Each is 2 units across. */
function machine() {
  const gltf = new Gltf();
  const square = (color) => gltf.mesh({ ...SQUARE, positions: SQUARE.positions.map((value) => value * 2) }, { material: gltf.unlit(color) });
  const lid = gltf.node({ name: 'lid', mesh: square([0, 1, 0, 1]), translation: [0, 2, 0] });
  gltf.node({ name: 'body', mesh: square([1, 0, 0, 1]), translation: [-2, 0, 0], children: [lid] });
  gltf.node({ mesh: square([0, 0, 1, 1]), translation: [2, 0, 0] });
  gltf.clip('lift', [lid, 'translation', [0, 2], [0, 2, 0, 0, 4, 0]]);
  gltf.clip('slide', [lid, 'translation', [0, 2], [0, 2, 0, 4, 2, 0], 'STEP']);
  return gltf;
}
const [BODY, LID, OTHER] = [[30, 50], [30, 30], [70, 50]];

async function show(src, inside = '', attributes = '') {
  const scene = await mount(`${FRONT}<d3-model ${attributes}>${inside}</d3-model>`);
  const model = scene.querySelector('d3-model');
  model.src = src instanceof Gltf ? src.file() : src;
  await scene.whenRendered();
  return { scene, model, part: model.querySelector('d3-part') };
}

async function expectPixels(scene, ...pairs) {
  const pixels = await pixelsOf(scene);
  for (const [place, color] of pairs) expectColor(pixels.at(...place), color, 1, `at ${place}`);
}

/** Answers this page's requests from `routes`, by path, and lists them. */
function serve(routes) {
  const [real, requests] = [fetch, []];
  globalThis.fetch = async (url, options) => {
    const path = decodeURIComponent(new URL(url).pathname);
    requests.push({ path, ...options });
    const body = await routes[path];
    return Object.defineProperty(body instanceof Response ? body : new Response(body, { status: body ? 200 : 404 }), 'url', { value: `${url}` });
  };
  afterTest(serve, () => { globalThis.fetch = real; });
  return requests;
}

function listen(target, type) {
  const events = [];
  target.addEventListener(type, (event) => events.push(event));
  return events;
}

describe('<d3-model>', () => {
  it('draws, measures and picks its nodes', async () => {
    const { scene, model } = await show(machine());
    await expectPixels(scene, [BODY, RED], [LID, GREEN], [OTHER, BLUE], [[50, 50], CLEAR]);
    expect(model.getBounds()).to.deep.equal({ min: [-3, -1, 0], max: [3, 3, 0] });
    expect([model.parts, model.animations]).to.deep.equal([['body', 'lid'], ['lift', 'slide']]);
    expect([BODY, LID, OTHER].map((place) => scene.pick(...place)).map((hit) => [hit.element === model, hit.part]))
      .to.deep.equal([[true, 'body'], [true, 'lid'], [true, null]]);
  });

  it('numbers repeated names', async () => {
    const gltf = new Gltf();
    const mesh = gltf.mesh();
    for (const name of ['bolt', 'bolt (2)', 'bolt', '<b>']) gltf.node({ name, mesh });
    expect((await show(gltf)).model.parts).to.deep.equal(['bolt', 'bolt (2)', 'bolt (2) (2)', '<b>']);
  });

  it("keeps the file's colours under a group's, and takes its own instead", async () => {
    const { scene, model } = await show(machine());
    const group = scene.appendChild(Object.assign(document.createElement('d3-group'), { color: 'black' }));
    group.append(model);
    await expectPixels(scene, [BODY, RED]);
    model.color = 'blue';
    await expectPixels(scene, [BODY, BLUE], [LID, BLUE]);
    model.color = null;
    await expectPixels(scene, [BODY, RED], [LID, GREEN]);
  });

  it('inherits a colour where the file has none', async () => {
    const { scene } = await show(new File(['v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 3 2 1'], 'a'), '', 'unlit');
    const group = scene.appendChild(Object.assign(document.createElement('d3-group'), { color: 'blue' }));
    group.append(scene.querySelector('d3-model'));
    await expectPixels(scene, [[50, 50], BLUE]);
  });

  it('draws instances', async () => {
    const gltf = new Gltf();
    const attributes = { TRANSLATION: gltf.accessor([-2, 0, 0, 2, 0, 0], 3), SCALE: gltf.accessor([1, 1, 1, 4, 4, 4], 3) };
    gltf.node({ mesh: gltf.mesh(SQUARE, { material: gltf.unlit([1, 0, 0, 1]) }), extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    expect((await pixelsOf((await show(gltf)).scene)).count(([, , , alpha]) => alpha)).to.equal(100 + 1600);
  });

  it('shows an OBJ with its MTL and texture from a set of files, the right way up', async () => {
    const obj = 'mtllib a.mtl\nusemtl m\nv -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4';
    const files = [new File([await png(['red', 'lime'], ['blue', 'blue'])], 'T.png'), new File(['newmtl m\nmap_Kd maps\\t.png'], 'a.mtl')];
    const { scene } = await show([...files, new File([obj], 'a.obj')], '', 'unlit');
    await expectPixels(scene, [[30, 30], RED], [[70, 30], GREEN], [[30, 70], BLUE]);
  });

  it("draws and picks lines in their material's colour", async () => {
    const gltf = new Gltf();
    const mesh = gltf.mesh({ positions: [-4, -0.05, 0, 4, -0.05, 0, 4, 4, 0] }, { mode: 3, material: gltf.unlit([1, 0, 0, 1]) });
    gltf.node({ name: 'wire', mesh });
    const { scene } = await show(gltf);
    await expectPixels(scene, [[50, 50], RED], [[60, 40], CLEAR]);
    expect(scene.pick(90, 30).part).to.equal('wire');
  });

  it('draws and picks a point cloud, at any size and opacity, far from the origin', async () => {
    const { scene, model } = await show(new File(['v 9999998 0 0 1 0 0\nv 10000002 0 0 0 0 1'], 'a.obj'), '', 'position="-1e7 0 0" point-size="10px"');
    const covered = async () => (await pixelsOf(scene)).count(([, , , alpha]) => alpha);
    await expectPixels(scene, [BODY, RED], [OTHER, BLUE]);
    expect(await covered()).to.be.closeTo(2 * Math.PI * 25, 10);
    for (let again = 0; again < 3; again++) {
      expectNear(scene.pick(73, 53).point, [2, 0, 0]);
      expect(scene.pick(75, 55)).to.equal(null);
    }
    expect([40, 60].map((x) => scene.pickRegion({ x, y: 40, width: 15, height: 20 }).length)).to.deep.equal([0, 1]);
    Object.assign(model, { pointSize: 2, opacity: 0.5 });
    expect(await covered()).to.be.closeTo(2 * Math.PI * 100, 15);
    await expectPixels(scene, [BODY, [255, 0, 0, 128]]);
  });
});

describe('loading a model', () => {
  it('shares one fetch and one set of buffers among a hundred elements, and frees them', async () => {
    const side = 200;
    const gltf = new Gltf();
    gltf.node({ mesh: gltf.mesh({ positions: Array.from({ length: side * 900 }, (_, i) => Math.sin(i * i) / 1000) }) });
    const requests = serve({ '/m/shared': gltf.glb() });
    const { scene, model } = await show(machine());
    const empty = scene.stats.gpuBytes;
    const loads = listen(scene, 'd3-load');
    model.src = '/m/shared';
    await scene.whenRendered();
    const one = scene.stats.gpuBytes - empty;
    scene.insertAdjacentHTML('beforeend', '<d3-model src="/m/./shared" position="99 0 0"></d3-model>'.repeat(99));
    await scene.whenRendered();
    expect([requests.length, loads.length]).to.deep.equal([1, 100]);
    expect(scene.stats.gpuBytes - empty).to.be.below(one * 1.1);
    for (const each of scene.querySelectorAll('d3-model')) each.remove();
    await scene.whenRendered();
    expect(scene.stats.gpuBytes - empty).to.be.below(one * 0.1);
    expect(scene.sceneHost.store.subtrees([0]).length).to.equal(3);
  });

  it('reports progress up to the whole size, then loads once, also when moved to another scene', async () => {
    const glb = machine().glb();
    const requests = serve({ '/m/a.glb': new Response(glb, { headers: { 'content-length': glb.length } }) });
    const [first, second] = [await mount(`${FRONT}<d3-model></d3-model>`), await mount(FRONT)];
    const model = first.lastChild;
    const [progress, loads] = [listen(first, 'd3-progress'), listen(model, 'd3-load')];
    model.src = '/m/a.glb';
    await first.whenRendered();
    second.append(model);
    await expectPixels(second, [BODY, RED]);
    await expectPixels(first, [BODY, CLEAR]);
    expect([progress.at(-1).detail, loads.length, requests.length]).to.deep.equal([{ loaded: glb.length, total: glb.length }, 1, 1]);
  });

  it('never shows an old src, and cancels its request', async () => {
    const slow = Promise.withResolvers();
    const requests = serve({ '/m/slow.glb': slow.promise });
    const { scene, model } = await show(machine());
    const loads = listen(model, 'd3-load');
    model.src = '/m/slow.glb';
    expect([model.getBounds(), model.parts]).to.deep.equal([null, []]);
    while (!requests.length) await nextFrame();
    model.src = new File(['v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3'], 'new.obj');
    await new Promise((resolve) => requests[0].signal.addEventListener('abort', resolve));
    await scene.whenRendered();
    slow.resolve(machine().glb());
    await expectPixels(scene, [BODY, CLEAR]);
    expect([model.getBounds().max, loads.length]).to.deep.equal([[1, 1, 0], 1]);
  });

  it('names the cause of a failure once, and the rest draws', async () => {
    const errors = collectErrors();
    const huge = new Response('', { headers: { 'content-length': 513 * 2 ** 20 } });
    serve({ '/m/page.glb': '<!doctype html>', '/m/short.glb': machine().glb().slice(0, 99), '/m/huge.glb': huge });
    const models = ['missing', 'page', 'short', 'huge'].map((name) => `<d3-model src="/m/${name}.glb"></d3-model>`).join('');
    await expectPixels(await mount(`${FRONT}${models}<d3-box color="red" unlit></d3-box>`), [[50, 50], RED]);
    expect(errors.sort().map((message) => message.replace(/declares.*/, ''))).to.deep.equal([
      '<d3-model>: src="/m/huge.glb": it is 513 MB; the limit is 512 MB',
      '<d3-model>: src="/m/missing.glb": the server answered 404',
      '<d3-model>: src="/m/page.glb": it is an HTML page',
      '<d3-model>: src="/m/short.glb": it is cut short: its header ',
    ]);
  });

  it('finds files beside the model, and draws without a texture that is missing, damaged, huge or on another server', async () => {
    const errors = collectErrors();
    const huge = await png(['red']);
    huge[17] = 1;
    const maps = ['C:\\work\\ü #1.png', 'gone.png', 'bad.png', 'huge.png', 'http://127.0.0.1:1/far.png'];
    const requests = serve({
      '/m/a.obj': `mtllib a b.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n${maps.map((_, i) => `usemtl ${i}\nf 1 2 3\n`).join('')}`,
      '/m/a b.mtl': maps.map((map, i) => `newmtl ${i}\nmap_Kd ${map}\n`).join(''),
      '/m/ü #1.png': await png(['red']), '/m/bad.png': 'x'.repeat(99), '/m/huge.png': huge,
    });
    const { scene } = await show('/m/a.obj');
    expect(scene.pickAll(50, 50).length).to.equal(5);
    expect(errors.map((message) => message.replace(/.*texture /, '')).sort()).to.deep.equal([
      '"bad.png" is left out: it is damaged, or is not an image that the browser reads',
      '"gone.png" is left out: the server answered 404',
      '"http://127.0.0.1:1/far.png" is left out: it is not on the server of the model',
      '"huge.png" is left out: it is 65544 by 8; the limit is 16,384 pixels a side',
    ]);
    expect(requests.map(({ path }) => path)).not.to.include('/far.png');
  });
});

describe('<d3-part>', () => {
  it('recolours, moves and hides its node with all below it, until it is removed', async () => {
    const { scene, part } = await show(machine(), '<d3-part name="body" color="blue"></d3-part>');
    await expectPixels(scene, [BODY, BLUE], [LID, BLUE]);
    Object.assign(part, { color: null, rotation: [0, 0, -90] });
    await expectPixels(scene, [BODY, RED], [LID, CLEAR], [[50, 50], GREEN]);
    expectNear(part.getBounds().max, [1, 1, 0]);
    part.hidden = true;
    await expectPixels(scene, [BODY, CLEAR], [[50, 50], CLEAR], [OTHER, BLUE]);
    part.remove();
    await expectPixels(scene, [BODY, RED], [LID, GREEN]);
  });

  it('nests as the nodes do, whatever the order in the DOM, and follows a new name or src', async () => {
    const { scene, model, part } = await show(machine(), '<d3-part name="lid" color="red"></d3-part><p><d3-part name="body" color="blue"></d3-part></p>');
    await expectPixels(scene, [BODY, BLUE], [LID, RED]);
    const before = await pixelsOf(scene);
    model.append(part);
    model.src = machine().file();
    expect(countDifferent(await pixelsOf(scene), before)).to.equal(0);
    part.name = 'body';
    await expectPixels(scene, [BODY, RED], [LID, RED]);
    model.querySelector('p').remove();
    part.color = null;
    await expectPixels(scene, [BODY, RED], [LID, GREEN]);
  });

  it('is hidden with a wrapper', async () => {
    const { scene, part } = await show(machine(), '<div hidden><d3-part name="lid"></d3-part></div>');
    await expectPixels(scene, [BODY, RED], [LID, CLEAR]);
    part.parentNode.hidden = false;
    await expectPixels(scene, [LID, GREEN]);
  });

  it('is the target of real clicks, which bubble to the model', async () => {
    const { scene, model, part } = await show(machine(), '<d3-part name="body"></d3-part>');
    const clicks = listen(model, 'click');
    for (const place of [LID, OTHER]) await mouse.click(pointIn(scene, ...place));
    expect(clicks.map(({ target, hit }) => [target === part, hit.part])).to.deep.equal([[true, 'lid'], [false, null]]);
  });

  it('carries its children with an animated node', async () => {
    const { model, part } = await show(machine(), '<d3-part name="lid"><d3-box position="1 0 0"></d3-box></d3-part>', 'animation="lift" paused');
    model.currentTime = 1;
    expectNear(part.firstChild.toWorld([0, 0, 0]), [-1, 3, 0]);
  });

  it('says which names there are, and that it needs a model', async () => {
    const errors = collectErrors();
    const { scene } = await show(machine(), '<d3-part name="Lid"><d3-box></d3-box></d3-part>', 'animation="fly"');
    scene.append(document.createElement('d3-part'));
    await expectPixels(scene, [[50, 50], CLEAR], [LID, GREEN]);
    expect(errors).to.have.members([
      '<d3-part>: name="Lid": expected one of "body", "lid"',
      '<d3-model>: animation="fly": expected one of "lift", "slide"',
      '<d3-part>: it is not a child of a <d3-model>, so it is not drawn',
    ]);
  });
});

describe('animating a model', () => {
  it('plays a named clip in a loop, and is idle once paused', async () => {
    const { scene, model } = await show(machine(), '', 'animation="lift" current-time="1.95"');
    while (model.currentTime > 1.9) await nextFrame();
    model.pause();
    await scene.whenRendered();
    const [{ frames }, { currentTime }] = [scene.stats, model];
    for (let i = 0; i < 3; i++) await nextFrame();
    expect([scene.stats.frames, model.currentTime]).to.deep.equal([frames, currentTime]);
    expectNear(model.getBounds().max[1], 3 + currentTime, 1e-6);
    model.animation = 'slide';
    expect([model.currentTime, model.getBounds().max[1]]).to.deep.equal([0, 3]);
  });

  it('holds still under reduced motion until play(), which takes the first clip', async () => {
    await emulateMedia({ 'prefers-reduced-motion': 'reduce' });
    const { model } = await show(machine(), '', 'animation="lift"');
    for (let i = 0; i < 3; i++) await nextFrame();
    expect(model.currentTime).to.equal(0);
    model.animation = null;
    model.play();
    while (!model.currentTime) await nextFrame();
    expect(model.getBounds().max[1]).to.be.above(3);
  });

  /** A red square whose top corners follow the joint `tip`, and a morph target that moves all of it 3 to the right. */
  function flag() {
    const gltf = new Gltf();
    const attributes = {
      JOINTS_0: gltf.accessor(Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0), 4),
      WEIGHTS_0: gltf.accessor(Array(4).fill([1, 0, 0, 0]).flat(), 4),
    };
    const targets = [{ POSITION: gltf.accessor(Array(4).fill([3, 0, 0]).flat(), 3) }];
    const joints = [gltf.node({}), gltf.node({ name: 'tip' })];
    const mesh = gltf.mesh(SQUARE, { attributes, targets, material: gltf.unlit([1, 0, 0, 1]) });
    const node = gltf.node({ mesh, skin: gltf.add('skins', { joints }), translation: [99, 0, 0] });
    gltf.clip('stretch', [joints[1], 'translation', [0, 1], [0, 0, 0, 0, 4, 0]]);
    gltf.clip('morph', [node, 'weights', [0, 1], [0, 1]]);
    return gltf.file();
  }

  it('draws and picks skins and morphs as posed, each element on its own', async () => {
    const { scene, model } = await show(flag(), '', 'animation="stretch" paused');
    const other = Object.assign(document.createElement('d3-model'), { src: model.src, animation: 'morph', paused: true, currentTime: 1 });
    scene.append(other);
    expect(scene.pick(50, 20)).to.equal(null);
    model.currentTime = 0.75;
    expect([scene.pick(50, 20)?.element === model, scene.pick(80, 50)?.element === other]).to.deep.equal([true, true]);
    await expectPixels(scene, [[50, 20], RED], [[50, 10], CLEAR], [[80, 50], RED], [[80, 20], CLEAR]);
  });

  it('bends a skin by a part on its joint', async () => {
    const { model, part } = await show(flag(), '<d3-part name="tip" position="0 1 0"></d3-part>');
    expectNear(model.getBounds().max, [0.5, 1.5, 0], 1e-5);
    part.position = [0, 2, 0];
    expectNear(model.getBounds().max, [0.5, 2.5, 0], 1e-5);
    part.remove();
    expectNear(model.getBounds().max, [0.5, 0.5, 0], 1e-5);
  });
});
