import { expect } from 'chai';
import { box } from '../../src/geometry/primitives.js';
import { afterTest, frameUntil } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../support/colors.js';
import { BODY, expectPixels, LID, listen, machine, OTHER, show } from '../support/machine.js';
import { bytesOf, Gltf, ktx2, png, sheet, SQUARE } from '../support/models.js';
import {
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  fixture,
  FRONT,
  mount,
  pixelsOf,
} from '../support/scene.js';

/** Answers this page's requests from `routes`, by path, and lists them. */
function serve(routes) {
  const [real, requests] = [fetch, []];
  globalThis.fetch = async (url, options) => {
    const path = decodeURIComponent(new URL(url).pathname);
    requests.push({ path, ...options });
    const body = await routes[path];
    return Object.defineProperty(body instanceof Response ? body : new Response(body, { status: body ? 200 : 404 }), 'url', {
      value: `${url}`,
    });
  };
  afterTest(serve, () => {
    globalThis.fetch = real;
  });
  return requests;
}

describe('<d3-model>', () => {
  it('draws, measures and picks its nodes', async () => {
    const { scene, model } = await show(machine());
    await expectPixels(scene, [BODY, RED], [LID, GREEN], [OTHER, BLUE], [[50, 50], CLEAR]);
    expect(model.getBounds()).to.deep.equal({ min: [-3, -1, 0], max: [3, 3, 0] });
    expect([model.parts, model.animations]).to.deep.equal([
      ['body', 'lid'],
      ['lift', 'slide'],
    ]);
    expect([BODY, LID, OTHER].map((place) => scene.pick(...place)).map((hit) => [hit.element === model, hit.part])).to.deep.equal(
      [
        [true, 'body'],
        [true, 'lid'],
        [true, null],
      ],
    );
  });

  it('shows nothing, and reports nothing, for an empty list of files', async () => {
    const { model } = await show(machine());
    model.src = new DataTransfer().files;
    expect(model.getBounds()).to.equal(null);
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

  it("opens the files of another window's <input>", async () => {
    const other = fixture('<iframe></iframe>').firstChild.contentWindow;
    const chosen = new other.DataTransfer();
    chosen.items.add(new other.File(['v -1 -1 0\nv 1 -1 0\nv 0 1 0\nf 1 2 3'], 'a.obj'));
    for (const src of [chosen.files, chosen.files[0]]) {
      const { model } = await show(src, '', 'unlit');
      expectNear(model.getBounds().max, [1, 1, 0]);
    }
  });

  it("bends normals along the file's own tangents, also mirrored, skinned and blended", async () => {
    const shown = async (normal, tangent) => {
      const gltf = new Gltf();
      const source = gltf.add('images', { bufferView: gltf.view(await png(['rgb(191, 159, 233)'])) });
      const normalTexture = tangent && { index: gltf.add('textures', { source }) };
      const material = gltf.add('materials', { normalTexture, pbrMetallicRoughness: { metallicFactor: 0 } });
      const each = (values, Type = Float32Array) => gltf.accessor(Type.from([0, 1, 2, 3].flatMap(() => values)), values.length);
      const attributes = {
        NORMAL: each(normal),
        TANGENT: tangent && each(tangent),
        JOINTS_0: each([0, 0, 0, 0], Uint8Array),
        WEIGHTS_0: each([1, 0, 0, 0]),
      };
      const mesh = gltf.mesh(SQUARE, { attributes, material });
      gltf.node({ mesh, skin: gltf.add('skins', { joints: [gltf.node({ rotation: [0, 0, 0.6, 0.8], scale: [8, 8, 8] })] }) });
      const { scene, model } = await show(gltf);
      scene.insertAdjacentHTML('beforeend', '<d3-light direction="-1 -1 -2" intensity="0.7"></d3-light>');
      const colors = [];
      for (const change of [{}, { scale: [-1, 1, 1] }, { opacity: 0.999 }]) {
        Object.assign(model, change);
        colors.push(...(await pixelsOf(scene)).at(50, 50));
      }
      return colors;
    };
    // The map leans by 0.5 along the tangent, which is +Y, and by 0.25 along the bitangent, which is left-handed and so +X.
    const [mapped, plain] = [await shown([0, 0, 1], [0, 1, 0, -1]), await shown([0.25, 0.5, 0.83])];
    expectNear(mapped, plain, 1);
    expect(Math.abs(plain[0] - plain[4])).to.be.above(10);
  });

  it('is cut, outlined, edged, shadowed and painted as a shape is', async () => {
    const { positions, normals, indices } = box();
    const gltf = new Gltf();
    gltf.node({ mesh: gltf.mesh({ positions, normals, indices }) });
    const pictureOf = async (tag, more) => {
      const scene = await mount(`<d3-camera position="4 5 7" target="0 0 0"></d3-camera>
        <d3-light shadow direction="1 -2 -1"></d3-light><d3-plane size="9" position="0 -1.5 0"></d3-plane>
        <d3-decal size="1 9" fill="blue"></d3-decal>
        <d3-group color="tomato"><${tag} scale="3" clip="1 1 1 1" edges="black" outline="lime"></${tag}></d3-group>`);
      Object.assign(scene.querySelector(tag), more);
      return pixelsOf(scene);
    };
    const [model, shape] = [await pictureOf('d3-model', { src: gltf.file() }), await pictureOf('d3-box')];
    expect(shape.count(([red, green]) => green > 250 && red < 5)).to.be.above(100);
    // Their corners are rounded apart, which may move a sample on an edge.
    expect(countDifferent(model, shape, 2)).to.be.at.most(2);
  });

  it('draws instances', async () => {
    const gltf = new Gltf();
    const attributes = { TRANSLATION: gltf.accessor([-2, 0, 0, 2, 0, 0], 3), SCALE: gltf.accessor([1, 1, 1, 4, 4, 4], 3) };
    gltf.node({
      mesh: gltf.mesh(SQUARE, { material: gltf.unlit([1, 0, 0, 1]) }),
      extensions: { EXT_mesh_gpu_instancing: { attributes } },
    });
    expect((await pixelsOf((await show(gltf)).scene)).count(([, , , alpha]) => alpha)).to.equal(100 + 1600);
  });

  it('shows an OBJ with its MTL and texture from a set of files, the right way up', async () => {
    const obj =
      'mtllib a.mtl\nusemtl m\nv -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4';
    const files = [
      new File([await png(['red', 'lime'], ['blue', 'blue'])], 'T.png'),
      new File(['newmtl m\nmap_Kd maps\\t.png'], 'a.mtl'),
    ];
    const { scene } = await show([...files, new File([obj], 'a.obj')], '', 'unlit');
    await expectPixels(scene, [[30, 30], RED], [[70, 30], GREEN], [[30, 70], BLUE]);
  });

  it("shows each side's own material where faces are doubled, cut out by a map_d", async () => {
    const obj =
      'mtllib a.mtl\nv -4 -4 0\nv 4 -4 0\nv 4 4 0\nv -4 4 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n' +
      'usemtl front\nf 1/1 2/2 3/3 4/4\nusemtl back\nf 4 3 2 1';
    const mtl = 'newmtl front\nKd 1 0 0\nmap_d d.png\nnewmtl back\nKd 0 0 1';
    const files = [new File([await png(['white', 'black'])], 'd.png'), new File([mtl], 'a.mtl'), new File([obj], 'a.obj')];
    const { scene, model } = await show(files, '', 'unlit');
    await expectPixels(scene, [[30, 50], RED], [[70, 50], CLEAR]);
    model.rotation = [0, 180, 0];
    await expectPixels(scene, [[30, 50], BLUE], [[70, 50], BLUE]);
  });

  it('keeps opaque KTX2 textures compressed, in each format that a device may have, and after losing it', async () => {
    const quarters = (x, y) => [x < 0.5 ? 255 : 0, y < 0.5 ? 128 : 0, 0];
    const modelOf = (image) => {
      const gltf = new Gltf();
      const source = gltf.add('images', { bufferView: gltf.view(image) });
      const index = gltf.add('textures', { extensions: { KHR_texture_basisu: { source } } });
      gltf.node({
        mesh: gltf.mesh(SQUARE, { material: gltf.unlit([1, 1, 1, 1], { baseColorTexture: { index } }) }),
        scale: [8, 8, 8],
      });
      return gltf.file();
    };
    const { scene, model } = await show(modelOf(ktx2(quarters, 4)));
    const loseDevice = async () => {
      const { renderer } = scene.frameLoop;
      renderer.gpu.device.destroy();
      await frameUntil(() => ![renderer, undefined].includes(scene.frameLoop.renderer));
    };
    const expectQuarters = async (bytesPerTexel, name) => {
      const pixels = await pixelsOf(scene);
      for (const [x, y] of [
        [30, 30],
        [70, 30],
        [30, 70],
        [70, 70],
      ])
        expectColor(pixels.at(x, y), [...quarters(x / 100, y / 100), 255], 3, name);
      if (bytesPerTexel) expect((scene.stats.gpuBytes - empty) / 512 ** 2, name).to.be.closeTo((bytesPerTexel * 4) / 3, 0.1);
    };
    const empty = scene.stats.gpuBytes;
    const { device } = scene.frameLoop.renderer.gpu;
    const offer = (...names) => Object.defineProperty(device, 'features', { configurable: true, value: new Set(names) });
    for (const [name, bytesPerTexel] of Object.entries({ none: 4, bc: 1, etc2: 1, astc: 1 })) {
      offer(`texture-compression-${name}`);
      model.src = modelOf(ktx2(quarters, 512, 10));
      await expectQuarters(bytesPerTexel, name);
    }
    // A second layer makes the array grow, which copies the first.
    scene.append(
      Object.assign(document.createElement('d3-model'), { src: modelOf(ktx2([0, 0, 255], 512, 10)), position: [0, 0, -1] }),
    );
    await expectQuarters(2, 'two');
    await loseDevice();
    await expectQuarters(0, 'lost');
  });

  it('does not turn a texture by its Exif orientation', async () => {
    const exif = [0x4d, 0x4d, 0, 42, 0, 0, 0, 8, 0, 1, 1, 0x12, 0, 3, 0, 0, 0, 1, 0, 3, 0, 0, 0, 0, 0, 0];
    const upsideDown = {
      jpeg: [2, [0xff, 0xe1, 0, 34, ...bytesOf('Exif'), 0, 0, ...exif]],
      png: [33, [0, 0, 0, 26, ...bytesOf('eXIf'), ...exif, 132, 95, 100, 206]],
    };
    for (const [type, [at, added]] of Object.entries(upsideDown)) {
      const plain = await new Promise((resolve) => canvasOf([['red', 'blue']], 32).toBlob(resolve, `image/${type}`));
      const gltf = new Gltf();
      const image = await new Blob([plain.slice(0, at), Uint8Array.from(added), plain.slice(at)]).bytes();
      const index = gltf.add('textures', { source: gltf.add('images', { bufferView: gltf.view(image) }) });
      const material = gltf.unlit([1, 1, 1, 1], { baseColorTexture: { index } });
      gltf.node({ mesh: gltf.mesh(SQUARE, { material }), scale: [8, 8, 8] });
      expectColor((await pixelsOf((await show(gltf)).scene)).at(30, 50), RED, 4, type);
    }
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
    const { scene, model } = await show(
      new File(['v 9999998 0 0 1 0 0\nv 10000002 0 0 0 0 1'], 'a.obj'),
      '',
      'position="-1e7 0 0" point-size="10px"',
    );
    const alphas = async () => (await pixelsOf(scene)).data.filter((_, at) => at % 4 === 3);
    const covered = async () => (await alphas()).reduce((sum, alpha) => sum + alpha, 0) / 255 / model.opacity;
    await expectPixels(scene, [BODY, RED], [OTHER, BLUE]);
    expect(await covered()).to.be.closeTo(2 * Math.PI * 25, 10);
    for (let again = 0; again < 3; again++) {
      expectNear(scene.pick(73, 53).point, [2, 0, 0]);
      expect(scene.pick(75, 55)).to.equal(null);
    }
    expect([40, 60].map((x) => scene.pickRegion({ x, y: 40, width: 15, height: 20 }).length)).to.deep.equal([0, 1]);
    model.outline = 'lime';
    await expectPixels(scene, [BODY, RED], [[36, 50], GREEN]);
    Object.assign(model, { pointSize: 2, opacity: 0.5, outline: null });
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

  it('sends a large mesh ahead in pieces, and draws it the same after the device is lost', async () => {
    const gltf = new Gltf();
    gltf.node({ mesh: gltf.mesh(sheet(215)), rotation: [0.6, 0, 0, 0.8], scale: [8, 8, 8] });
    const { scene } = await show(gltf);
    const { renderer } = scene.frameLoop;
    const sentAhead = await pixelsOf(scene);
    expect(sentAhead.count(([, , , alpha]) => alpha)).to.be.above(5000);
    renderer.gpu.device.destroy();
    await frameUntil(() => ![renderer, undefined].includes(scene.frameLoop.renderer));
    expect(countDifferent(await pixelsOf(scene), sentAhead)).to.equal(0);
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
    expect([progress.at(-1).detail, loads.length, requests.length]).to.deep.equal([
      { loaded: glb.length, total: glb.length },
      1,
      1,
    ]);
  });

  it('fills the progress bar as far as the download has come', async () => {
    const glb = machine().glb();
    let stream;
    const body = new ReadableStream({ start: (controller) => (stream = controller).enqueue(glb.slice(0, glb.length / 4)) });
    serve({ '/m/slow.glb': new Response(body, { headers: { 'content-length': glb.length } }) });
    const scene = await mount(`${FRONT}<d3-model></d3-model>`);
    scene.lastChild.src = '/m/slow.glb';
    await new Promise((resolve) => scene.addEventListener('d3-progress', resolve));
    await scene.updateComplete;
    expect(scene.shadowRoot.querySelector('progress').value).to.equal(0.25);
    stream.enqueue(glb.slice(glb.length / 4));
    stream.close();
    await expectPixels(scene, [BODY, RED]);
  });

  it('never shows an old src, and cancels its request', async () => {
    const slow = Promise.withResolvers();
    const requests = serve({ '/m/slow.glb': slow.promise });
    const { scene, model } = await show(machine());
    const loads = listen(model, 'd3-load');
    model.src = '/m/slow.glb';
    expect([model.getBounds(), model.parts]).to.deep.equal([null, []]);
    await frameUntil(() => requests.length);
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

  it('finds files beside the model, and leaves out a texture that is missing, damaged, huge or foreign', async () => {
    const errors = collectErrors();
    const huge = await png(['red']);
    huge[17] = 1;
    const maps = ['C:\\work\\ü #1.png', 'gone.png', 'bad.png', 'huge.png', 'http://127.0.0.1:1/far.png'];
    const requests = serve({
      '/m/a.obj': `mtllib a b.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\n${maps.map((_, i) => `usemtl ${i}\nf 1 2 3\n`).join('')}`,
      '/m/a b.mtl': maps.map((map, i) => `newmtl ${i}\nmap_Kd ${map}\n`).join(''),
      '/m/ü #1.png': await png(['red']),
      '/m/bad.png': 'x'.repeat(99),
      '/m/huge.png': huge,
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
