import { expect } from 'chai';
import { defineFormat } from 'd3-scene-elements';
import fc from 'fast-check';
import { formats } from '../../elements/models/formats.js';
import { readModel } from '../../elements/models/read.js';
import { createSlices } from '../../src/slices.js';
import { afterTest, frameUntil, spy } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../support/colors.js';
import { mouse, pointIn } from '../support/input.js';
import { BODY, expectPixels, listen, machine, show } from '../support/machine.js';
import { png, sheet, SQUARE } from '../support/models.js';
import { bytesUploadedBy, collectErrors, expectColor, expectNear, pixelsOf } from '../support/scene.js';
import { read as readFiles } from '../src/models/support.js';

const [LEFT, MIDDLE, RIGHT] = [30, 50, 70].map((x) => [x, 50]);
const at = (x, y = 0, z = 0) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];
const file = (text = 'toy', name = 'a.toy') => new File([text], name);

/** Until the test ends. */
function define(read, rest) {
  const format = { name: 'Toy', detect: (_, name) => name.endsWith('.toy'), read, ...rest };
  defineFormat(format);
  afterTest(format, () => formats.splice(formats.indexOf(format), 1));
}

function showNodes(nodes, inside, attributes = '') {
  define(() => ({ nodes }));
  return show(file(), inside, `unlit ${attributes}`);
}

const house = () => [
  {
    name: 'House',
    type: 'Building',
    color: 'red',
    children: [
      { name: 'Wall', id: 'w1', type: 'Wall', matrix: at(-2), children: [{ mesh: SQUARE }], properties: { fire: 30 } },
      { name: 'Wall', id: 7, type: 'Wall', matrix: at(2), mesh: SQUARE, properties: async () => ({ fire: 60, no: undefined }) },
      { id: 's1', type: 'Space', mesh: SQUARE, color: 'lime', onRequest: true, children: [{ mesh: SQUARE, matrix: at(0, 2) }] },
    ],
  },
];

describe('defineFormat', () => {
  it('draws nodes in their own and inherited colours, with one geometry for one mesh', async () => {
    const mesh = {
      positions: '-.5 -.5 0, .5 -.5 0, .5 .5 0, -.5 .5 0',
      indices: [
        [0, 2, 1],
        [0, 3, 2],
      ],
    };
    const children = [
      { mesh, matrix: at(2) },
      { mesh, matrix: at(4), color: 'rgb(0 0 255 / 50%)' },
    ];
    const { scene, model } = await showNodes([
      { color: 'red', matrix: at(-2), mesh, children },
      { mesh, matrix: at(0, 2) },
    ]);
    await expectPixels(scene, [LEFT, RED], [MIDDLE, RED]);
    expectNear((await pixelsOf(scene)).at(...RIGHT)[3], 128, 1);
    expect(model.controller.asset.contents).to.have.length(1);
    model.color = 'lime';
    await expectPixels(scene, [LEFT, GREEN], [[50, 30], GREEN]);
  });

  it("colours a mesh's values through the model's colormap", async () => {
    const nodes = [-2, 2].map((x) => ({ matrix: at(x), mesh: { ...SQUARE, values: [x, x, x, x] } }));
    const { scene } = await showNodes(nodes, '<d3-colormap id="ramp" colors="lime blue"></d3-colormap>', 'colormap="#ramp"');
    await expectPixels(scene, [LEFT, GREEN], [RIGHT, BLUE]);
  });

  it('keeps survey coordinates, and draws points and maps', async () => {
    const far = 5_400_000.125;
    const points = {
      positions: Float64Array.of(far + 2, 0, 0, far + 2.001, 3, 0),
      colors: Uint8Array.of(0, 0, 255, 255, 0, 0, 0, 255),
    };
    const nodes = [{ matrix: at(far - 2), mesh: SQUARE, map: await png(['lime']) }, { points }];
    const { scene, model } = await showNodes(nodes, '', `position="${-far} 0 0" point-size="8px"`);
    await expectPixels(scene, [LEFT, GREEN], [RIGHT, BLUE]);
    expectNear([model.getBounds().min[0], model.getBounds().max[0]], [-2.5, 2.001], 1e-6);
  });

  it('is given whole buffers, whatever the download left to spare', async () => {
    let sizes;
    define(async (bytes, { open }) => {
      sizes = [bytes, await open('other')].map(({ buffer }) => buffer.byteLength);
      return { nodes: [{ mesh: SQUARE }] };
    });
    const spare = new Uint8Array(16);
    const files = { name: 'a.toy', bytes: spare.subarray(0, 3), open: async () => spare.subarray(0, 5) };
    await readModel(files, { slices: createSlices(), report: expect.fail });
    expect(sizes).to.deep.equal([3, 5]);
  });

  it('is asked before our formats, and before those defined earlier', async () => {
    await show(machine());
    for (const color of ['red', 'blue']) define(() => ({ nodes: [{ mesh: SQUARE, color }] }), { detect: () => true });
    await expectPixels((await show(machine(), '', 'unlit')).scene, [MIDDLE, BLUE]);
    expect(() => defineFormat({ name: 'No reader', detect: () => true })).to.throw(TypeError, 'detect and read');
  });

  it('is asked after our formats as a fallback, though it was defined before they loaded', async () => {
    define(() => ({ nodes: [{ mesh: SQUARE, color: 'blue' }] }), { detect: () => true, fallback: true });
    formats.unshift(formats.pop());
    const glb = new File([machine().file()], 'machine.glb');
    for (const src of [glb, [file('notes', 'read-me.txt'), glb]]) expect((await show(src)).model.parts.length).to.be.above(0);
    await expectPixels((await show(file(), '', 'unlit')).scene, [MIDDLE, BLUE]);
  });

  it('loads a model that failed for want of it, and repeats no error', async () => {
    const errors = collectErrors();
    const { scene, model } = await show(file('{ "toy": 1 }'), '', 'unlit');
    const loads = listen(model, 'd3-load');
    define(() => ({ nodes: [] }), { detect: () => false });
    await scene.whenRendered();
    define(() => ({ nodes: [{ mesh: SQUARE, color: 'red' }] }));
    await expectPixels(scene, [MIDDLE, RED]);
    expect([errors.length, loads.length]).to.deep.equal([1, 1]);
  });

  it('finds its file among several, opens the others, and names the parts that failed', async () => {
    const errors = collectErrors();
    define(async (bytes, { open, report }) => {
      await open('gone.part').catch(report);
      const color = new TextDecoder().decode(await open(new TextDecoder().decode(bytes)));
      return { nodes: [{ mesh: SQUARE, color }], ignored: ['lasers'] };
    });
    const { scene, model } = await show([file('blue', 'Paint.part'), file('paint.part'), file('', 'other.stl')], '', 'unlit');
    await expectPixels(scene, [MIDDLE, BLUE]);
    expect(model.ignored).to.deep.equal(['lasers']);
    expect(errors).to.deep.equal([
      '<d3-model>: src="a.toy": the file "gone.part" cannot be read: it is not among the files given',
    ]);
  });

  it('shows nodes and progress while the rest is read, and sends their meshes once', async () => {
    const [big, ending] = [sheet(210), Promise.withResolvers()];
    const nodes = [
      { name: 'first', mesh: SQUARE, matrix: at(-2), color: 'red' },
      { mesh: big, matrix: at(0, 30) },
    ];
    let shown = false;
    define(async (_, context) => {
      for (const node of nodes) await context.show([node]);
      context.progress(0.5);
      shown = true;
      await ending.promise;
      return { nodes };
    });
    const errors = collectErrors();
    const { scene, model } = await show(null, '<d3-part name="first" color="blue"></d3-part>', 'unlit');
    const [progress, loads] = [listen(model, 'd3-progress'), listen(model, 'd3-load')];
    model.src = file();
    await frameUntil(() => shown);
    expectNear(model.getBounds().max[1], 30, 0.1);
    expect(scene.pick(...LEFT).element).to.equal(model);
    expect([progress.at(-1).detail, loads.length, model.tree]).to.deep.equal([{ loaded: 3, total: 3, read: 0.5 }, 0, null]);
    const blocks = [];
    spy(scene.frameLoop.renderer.scene.heap, 'allocate', (_, block) => blocks.push(block));
    ending.resolve();
    await expectPixels(scene, [LEFT, BLUE]);
    expect([blocks.length, scene.pickAll(...LEFT).length, loads.length, errors]).to.deep.equal([0, 1, 1, []]);
  });

  it('leaves the faces that share a plane until the whole model has come', async () => {
    const nodes = ['red', 'blue'].map((color) => ({ mesh: SQUARE, color }));
    const rest = Promise.withResolvers();
    define(async (_, context) => (await context.show(nodes), await rest.promise, { nodes }));
    const { scene, model } = await show(null, '', 'unlit');
    model.src = file();
    await frameUntil(() => scene.stats.drawn === 2 && scene.stats.drawCalls);
    const { drawCalls } = scene.stats;
    rest.resolve();
    await scene.whenRendered();
    expect(scene.stats.drawCalls).to.be.above(drawCalls);
  });

  it('draws the whole model before it orders those faces, unless the page waits for the picture', async () => {
    const nodes = ['red', 'blue'].map((color) => ({ mesh: SQUARE, color }));
    const rest = Promise.withResolvers();
    define(async (_, context) => (await context.show(nodes), await rest.promise, { nodes }));
    const { scene, model } = await show(null, '', 'unlit');
    model.src = file();
    await frameUntil(() => scene.stats.drawn === 2 && scene.stats.drawCalls);
    const { drawCalls } = scene.stats;
    const draws = [];
    scene.addEventListener('d3-render', () => model.tree && draws.push(scene.stats.drawCalls));
    rest.resolve();
    await frameUntil(() => draws.at(-1) > drawCalls);
    expect(draws[0]).to.equal(drawCalls);
  });

  it('draws no frame while the whole model takes the place of its preview, and leaves no rows if it is removed then', async () => {
    const nodes = Array.from({ length: 600 }, (_, index) => ({ mesh: SQUARE, matrix: at(index) }));
    define(async (_, context) => (await context.show(nodes), { nodes }));
    const { scene, model } = await show(null, '', 'unlit');
    const { store } = scene.sceneHost;
    const rows = () => [...store.subtrees([model.storeRow])].length - 1;
    // Each look at the clock ends a slice.
    let time = performance.now();
    performance.now = () => (time += 20);
    afterTest(performance, () => delete performance.now);
    const drawn = new Set();
    spy(scene.frameLoop.renderer, 'draw', () => drawn.add(rows()));
    model.src = file();
    await scene.whenRendered();
    expect([...drawn].filter(Boolean)).to.deep.equal([1200]);

    const stop = () => model.controller?.batches?.length === 0 && rows() > 600 && (model.src = null);
    spy(scene.frameLoop.renderer, 'sync', stop);
    model.src = file();
    await scene.whenRendered();
    expect([model.src, rows(), scene.sceneHost.holds]).to.deep.equal([null, 0, 0]);
  });

  it('reads typed lists as it reads plain ones', async () => {
    const read = async (mesh) => {
      define(() => ({ nodes: [{ mesh }] }));
      const context = { slices: createSlices(), report() {} };
      const model = await readModel({ bytes: new Uint8Array(1), name: 'a.toy' }, context).catch(() => undefined);
      const { origin, positions, indices, normals } = model?.nodes[0].primitives[0] ?? {};
      return [origin, positions, indices, normals].map((list) => list && [...list]);
    };
    const part = fc.oneof({ weight: 60, arbitrary: fc.integer({ min: -9, max: 9 }) }, fc.constantFrom(NaN, Infinity));
    const lists = [fc.array(part, { minLength: 15, maxLength: 15 }), fc.array(fc.nat(5), { minLength: 6, maxLength: 6 })];
    await fc.assert(
      fc.asyncProperty(...lists, fc.boolean(), async (positions, indices, flat) => {
        const typed = { positions: Float32Array.from(positions), indices: Uint32Array.from(indices), flat };
        expect(await read(typed)).to.deep.equal(await read({ positions, indices, flat }));
      }),
    );
  });

  it('aborts a reader whose model is replaced, with no error and nothing left', async () => {
    let signal;
    define(async (_, context) => {
      await context.show([{ mesh: SQUARE }]);
      ({ signal } = context);
      await new Promise(() => {});
    });
    const { scene, model } = await show(null);
    model.src = file();
    await frameUntil(() => signal);
    model.src = machine().file();
    await expectPixels(scene, [BODY, RED], [MIDDLE, CLEAR]);
    await frameUntil(() => signal.aborted);
  });

  const loop = { name: 'ouroboros', children: [] };
  loop.children.push({ children: [loop] });
  const fail = () => {
    throw new Error('no luck');
  };
  const nested = (depth, width) => ({
    name: `level ${depth}`,
    children: depth ? Array(width).fill(nested(depth - 1, width)) : [],
  });
  const heavy = { name: 'heavy', mesh: sheet(224), doubleSided: true };
  for (const [what, read, pattern, rest] of [
    ['throws', fail, /cannot be read as Toy: no luck$/],
    ['throws after showing nodes', (_, { show }) => show([{ mesh: SQUARE }]).then(fail), /no luck$/],
    ['hangs', () => new Promise(() => {}), /no sign of progress for 0.05 s/, { timeout: 50 }],
    ['cannot detect', fail, /detect\(\) of the format "Toy" failed: no luck$/, { detect: fail }],
    ['detects too late', fail, /returned a promise/, { detect: async () => true }],
    ['returns nothing', () => {}, /read\(\) returned undefined; expected \{ nodes/],
    ['shows nonsense', (_, { show }) => show(4).then(() => ({ nodes: [] })), /show\(\) was given 4/],
    ['returns no node', () => ({ nodes: [{ name: 'a', children: [{}, 5] }] }), /node "a".children\[1\] is 5; expected a node/],
    ['returns nothing to draw', () => ({ nodes: [{}] }), /holds nothing to draw/],
    ['returns one bad mesh', () => ({ nodes: [{ name: 'a', mesh: {} }] }), /node "a": its mesh has positions=undefined/],
    ['returns a cycle', () => ({ nodes: [loop] }), /node "ouroboros" is inside itself/],
    ['nests too deep', () => ({ nodes: [nested(256, 1)] }), /node "level 0" is nested deeper than the limit of 256/],
    ['returns too many nodes', () => ({ nodes: [nested(9, 10)] }), /with node "level \d", it passes the limit of 250,000 nodes/],
    ['returns too many triangles', () => ({ nodes: Array(200).fill(heavy) }), /node "heavy", .* 20,000,000 triangles/],
  ]) {
    it(`gives one error for a format that ${what}`, async () => {
      const errors = collectErrors();
      define(read, rest);
      const { scene } = await show(file(), '<d3-box unlit color="red" position="-2 0 0"></d3-box>');
      await expectPixels(scene, [LEFT, RED], [MIDDLE, CLEAR]);
      expect(errors).to.have.length(1);
      expect(errors[0]).to.match(pattern);
    });
  }

  it('draws the rest past bad nodes, and past a detect that throws', async () => {
    const errors = collectErrors();
    const { scene } = await showNodes(
      [
        { name: 'good', mesh: SQUARE, color: 'red', matrix: at(-2) },
        { name: 'stray', mesh: { ...SQUARE, indices: [0, 1, 9] } },
        { id: 'lost', mesh: SQUARE, matrix: at(NaN) },
        { mesh: SQUARE, color: 'reed', matrix: at(2) },
      ],
      '',
      '',
    );
    await expectPixels(scene, [LEFT, RED], [MIDDLE, CLEAR]);
    expect(scene.pick(...RIGHT)).to.not.equal(null);
    expect(errors.splice(0).join('\n')).to.match(
      /^.*node "stray": indices holds 9.*node "lost": it has matrix=.*nodes\[3\]: .*"reed".*$/,
    );
    define(fail, { detect: fail });
    await expectPixels((await show(machine())).scene, [BODY, RED]);
    expect(errors).to.have.length(1);
  });

  it('reads any value in any field, or says what is wrong with it', async () => {
    let nodes;
    define(() => ({ nodes }));
    const fields = ['name', 'id', 'type', 'matrix', 'mesh', 'points', 'color', 'map', 'doubleSided', 'properties', 'children'];
    const values = fc.oneof(
      fc.anything({ withTypedArray: true, maxDepth: 2 }),
      fc.record({ positions: fc.anything({ withTypedArray: true }) }),
    );
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...fields), values, async (field, value) => {
        nodes = [{ mesh: SQUARE }, { mesh: SQUARE, [field]: value }];
        const { nodes: read = [], reports } = await readFiles({ 'a.toy': 'toy' }).catch((error) => ({
          reports: [error.message],
        }));
        for (const report of reports)
          expect(report)
            .to.contain('nodes[1]')
            .and.not.match(/Cannot read prop|is not a function/);
        for (const { positions } of read.flatMap((node) => node.primitives))
          expect(positions.every(Number.isFinite)).to.equal(true);
      }),
      { numRuns: 400 },
    );
  });
});

describe("a model's tree", () => {
  it('lists the named nodes, and gives copies of their properties', async () => {
    const { model } = await showNodes(house());
    const leaf = (name, id, type) => ({ name, id, type, children: [] });
    const children = [leaf('Wall', 'w1', 'Wall'), leaf('Wall (2)', '7', 'Wall'), leaf('s1', 's1', 'Space')];
    expect(model.tree).to.deep.equal({ name: 'House', id: null, type: 'Building', children });
    (await model.propertiesOf('Wall')).fire = 0;
    const properties = await Promise.all(['w1', 'Wall (2)', 'House'].map((name) => model.propertiesOf(name)));
    expect(properties).to.deep.equal([{ fire: 30 }, { fire: 60 }, {}]);
    expect(await model.propertiesOf('Roof').catch(String)).to.match(/^RangeError.*"Roof".*expected one of "House"/);
  });

  it('has glTF extras, waits for the load, and has a root over several nodes', async () => {
    const gltf = machine();
    gltf.json.nodes[0].extras = { torque: 4 };
    gltf.json.meshes[0].extras = { torque: 1, steel: true };
    gltf.json.nodes[2].name = 'other';
    const { model } = await show(null);
    expect(await model.propertiesOf('lid').catch(String)).to.contain('no model has loaded');
    model.src = gltf.file();
    expect(model.tree).to.equal(null);
    expect(await model.propertiesOf('lid')).to.deep.equal({ torque: 4, steel: true });
    const names = ({ name, children }) => [name, ...children.map(names)];
    expect(names(model.tree)).to.deep.equal(['', ['body', ['lid']], ['other']]);
  });
});

describe('<d3-part> by id and by type', () => {
  it('stands for every node of a type, under a part that names one', async () => {
    const { scene, model, part } = await showNodes(
      house(),
      '<d3-part name="7" color="lime"></d3-part><d3-part type="WALL" color="blue"></d3-part>',
    );
    const walls = part.nextElementSibling;
    await expectPixels(scene, [LEFT, BLUE], [RIGHT, GREEN]);
    const clicks = listen(model, 'click');
    for (const place of [LEFT, RIGHT]) await mouse.click(pointIn(scene, ...place));
    expect(clicks.map(({ target, hit }) => [target === walls, hit.part])).to.deep.equal([
      [true, 'Wall'],
      [false, 'Wall (2)'],
    ]);
    walls.scale = 2;
    expectNear([...walls.getBounds().min, ...walls.getBounds().max], [-3, -1, 0, 3, 1, 0]);
    walls.hidden = true;
    await expectPixels(scene, [LEFT, CLEAR], [RIGHT, CLEAR]);
    walls.remove();
    await expectPixels(scene, [LEFT, RED], [RIGHT, GREEN]);
  });

  it('follows a new type or src, leaves no rows behind, and lists the types that there are', async () => {
    const errors = collectErrors();
    const { scene, model, part } = await showNodes(house(), '<d3-part type="Wall" color="blue"></d3-part>');
    const { size } = scene.sceneHost.store;
    model.src = file();
    await expectPixels(scene, [LEFT, BLUE], [RIGHT, BLUE]);
    expect(scene.sceneHost.store.size).to.equal(size);
    expect(await bytesUploadedBy(scene, () => (part.color = 'lime'))).to.be.below(2000);
    part.type = 'Roof';
    await expectPixels(scene, [LEFT, RED], [RIGHT, RED]);
    expect(errors).to.deep.equal(['<d3-part>: type="Roof": expected one of "Building", "Wall", "Space"']);
  });

  it("gives each node its value, and cuts them in the model's space", async () => {
    const part = '<d3-part type="Wall" value="1" colormap="#ramp" clip="1 0 0 0"></d3-part>';
    const { scene } = await showNodes(house(), `${part}<d3-colormap id="ramp" colors="lime blue" domain="0 1"></d3-colormap>`);
    const pixels = await pixelsOf(scene);
    expect([LEFT, RIGHT].map((place) => [...pixels.at(...place)]).sort()).to.deep.equal([CLEAR, BLUE]);
  });

  it("draws a node's own mesh on request only", async () => {
    const { scene, model } = await showNodes(house(), '<d3-part name="House"></d3-part>');
    await expectPixels(scene, [MIDDLE, CLEAR], [[50, 30], GREEN]);
    for (const attribute of ['name="s1"', 'type="Space"']) {
      model.innerHTML = `<d3-part ${attribute}></d3-part>`;
      expectColor((await pixelsOf(scene)).at(...MIDDLE), GREEN);
      model.innerHTML = '';
      await expectPixels(scene, [MIDDLE, CLEAR]);
    }
  });
});
