import { expect } from 'chai';
import { spy } from '../support/browser.js';
import { mouse, pointIn } from '../support/input.js';
import {
  ABOVE,
  bytesUploadedBy,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  FRONT,
  mount,
  pixelsOf,
} from '../support/scene.js';

const VIEW = '<d3-camera position="5 6 11" target="0 0 0"></d3-camera>';
const ROWS = [
  { position: [-3, 0, 0], rotation: [10, 20, 30], scale: [2, 1, 1], color: '#ff0000' },
  { position: [0, 1, -2], rotation: [0, 45, 0], scale: [-2, 2, 2], color: '#00ff00' },
  { position: [1, 1, 3], rotation: [0, 0, 0], scale: [2, 2, 2], color: '#0000ff80' },
  { position: [2, 2, 5], rotation: [80, 0, 9], scale: [1, 1, -1], color: '#ffff0080' },
  { position: [3, 0, -1], rotation: [0, 0, 70], scale: [1, 3, 1], color: '#ff00ff' },
  { position: [-1, -2, 2], rotation: [0, 0, 0], scale: [1, 1, 1], color: '#0000' },
];
const lists = (rows) =>
  ['position', 'rotation', 'scale', 'color'].map((name) => `${name}s="${rows.map((row) => row[name]).join(' ')}"`).join(' ');

/** The same picture twice: by instances, and by a group for each row. `child` takes a colour attribute. */
async function twins(child, { around = '', rows = ROWS } = {}) {
  const groups = rows.map(
    ({ position, rotation, scale, color }, index) =>
      `<d3-group data-index="${index}" position="${position}" rotation="${rotation}" scale="${scale}">${child(`color="${color}"`)}</d3-group>`,
  );
  return Promise.all([
    mount(`${VIEW}<d3-instances ${around} ${lists(rows)}>${child('')}</d3-instances>`),
    mount(`${VIEW}<d3-group ${around}>${groups.join('')}</d3-group>`),
  ]);
}

async function expectAlike([instanced, plain]) {
  const [actual, expected] = [await pixelsOf(instanced), await pixelsOf(plain)];
  expect(expected.count(([, , , alpha]) => alpha > 0)).to.be.above(200);
  expect(countDifferent(actual, expected, 3)).to.be.at.most(12);
  for (let at = 0; at < 10_000; at += 23) {
    const [hit, wanted] = [instanced, plain].map((scene) => scene.pick((at % 100) + 0.5, at / 100));
    expect(`${hit?.index ?? undefined}`).to.equal(`${wanted?.element.closest('[data-index]')?.dataset.index}`);
    if (hit) expectNear([...hit.point, ...hit.normal], [...wanted.point, ...wanted.normal], 1e-6);
  }
}

/** Unit boxes on a square grid about the origin, two apart. */
const grid = (side) =>
  Float64Array.from({ length: side * side * 3 }, (_, at) => {
    const index = Math.floor(at / 3);
    return [(index % side) * 2 - side, Math.floor(index / side) * 2 - side, 0][at % 3];
  });

describe('<d3-instances>', () => {
  const pyramid = (color) =>
    `<d3-pyramid ${color} position="0.2 0 0" rotation="0 30 0" size="1 1.5 1" origin="bottom"></d3-pyramid>`;
  const solid = ROWS.map((row) => ({ ...row, color: row.color.length > 7 ? row.color.slice(0, 7) : row.color }));

  it('draws, picks and bounds as groups do, with turned, mirrored, translucent and clear copies', async () => {
    const scenes = await twins(pyramid);
    await expectAlike(scenes);
    const [actual, expected] = scenes.map((scene) => scene.lastChild.getBounds());
    expectNear([...actual.min, ...actual.max], [...expected.min, ...expected.max], 1e-6);
    for (const scene of scenes) Object.assign(scene.lastChild, { scale: [-1, 1, 1], rotation: [0, 180, 0] });
    for (const scene of scenes) scene.camera.handedness = 'left';
    await expectAlike(scenes);
    for (const scene of scenes) scene.lastChild.opacity = 0.6;
    await expectAlike(scenes);
  });

  it('is cut and outlined as shapes are', async () => {
    await expectAlike(await twins(pyramid, { around: 'clip="1 0 0 2.2" outline="cyan"', rows: solid.slice(0, 5) }));
  });

  it('cuts through billboards sized in the world, and takes those sized in pixels whole', async () => {
    const rows = solid.map((row) => ({ ...row, rotation: [0, 0, 0] }));
    for (const size of ['1.5', '20px']) {
      const billboard = (color) => `<d3-billboard ${color} size="${size}"></d3-billboard>`;
      await expectAlike(await twins(billboard, { around: 'clip="1 0 0 1.7"', rows }));
    }
  });

  it('turns billboards on their axis as groups do', async () => {
    const figure = (color) => `<d3-billboard ${color} size="1.5" facing="axis" rotation="0 50 0"></d3-billboard>`;
    await expectAlike(await twins(figure, { rows: solid }));
  });

  it('stands each copy of a clamped child on the terrain, and follows both', async () => {
    const scene = await mount(`${FRONT}<d3-terrain heights="0 1, 0 1" size="8 4 8" pick-mode="none"></d3-terrain>
      <d3-instances positions="-2 3 3, 2 0 3, 9 1 3" scales="1 0.5 1">
        <d3-group clamp position="1 1 0"><d3-box origin="bottom" color="red" unlit></d3-box></d3-group>
      </d3-instances>`);
    const [terrain, instances] = scene.querySelectorAll('d3-terrain, d3-instances');
    const feet = (...xs) => xs.map((x) => scene.pick({ origin: [x, -99, 3], direction: [0, 1, 0] }).point[1]);
    expectNear(feet(-1, 2.5, 10), [2.5, 3.75, 2]);
    terrain.position = '0 -2 0';
    expectNear(feet(-1, 2.5, 10), [0.5, 1.75, 2]);
    expectColor((await pixelsOf(scene)).at(40, 40), [255, 0, 0, 255]);
    instances.position = '1 -20 0';
    expectNear(feet(0, 3.5), [1, 2.25]);
    expect(scene.pick(50, 35).index).to.equal(0);
    instances.firstElementChild.clamp = false;
    expectNear(feet(0, 3.5), [-16, -19.5]);
  });

  it('casts shadows that follow its lists', async () => {
    const scene = await mount(`${ABOVE}<d3-light direction="1 -1 0" shadow></d3-light><d3-plane size="10"></d3-plane>
      <d3-instances positions="-3 2 -2, -3 2 2"><d3-box></d3-box></d3-instances>`);
    const shaded = () => pixelsOf(scene).then((pixels) => [30, 50, 70].map((y) => pixels.at(40, y)[0] < 30));
    expect(await shaded()).to.deep.equal([true, false, true]);
    scene.lastChild.positions = '-3 2 0';
    expect(await shaded()).to.deep.equal([false, true, false]);
  });

  it('takes decals, unless it has no-decals', async () => {
    const scene = await mount(`${ABOVE}<d3-decal size="9" fill="red"></d3-decal>
      <d3-instances positions="-2 0 0, 2 0 0" unlit><d3-box></d3-box></d3-instances>`);
    expectColor((await pixelsOf(scene)).at(70, 50), [255, 0, 0, 255]);
    expect(scene.pick(70, 50).element.localName).to.equal('d3-decal');
    scene.lastChild.noDecals = true;
    expectColor((await pixelsOf(scene)).at(70, 50), [255, 255, 255, 255]);
    expect(scene.pick(70, 50).index).to.equal(1);
  });

  it('repeats each shape of a group', async () => {
    const tree = (color) => `<d3-group ${color} position="0 0.5 0">${pyramid('')}<d3-box size="0.3 2 0.3"></d3-box></d3-group>`;
    await expectAlike(await twins(tree, { rows: solid }));
  });

  it('repeats a billboard, sized in the world or in pixels', async () => {
    for (const size of ['1.5', '14px'])
      await expectAlike(await twins((color) => `<d3-billboard ${color} size="${size}"></d3-billboard>`));
  });

  it('follows its child and its lists, sends only the list that changed, and lets the child go', async () => {
    const scene = await mount(
      `${FRONT}<d3-instances positions="-2 0 0, 2 0 0" colors="red blue"><d3-box unlit></d3-box></d3-instances>`,
    );
    const instances = scene.lastChild;
    const box = instances.firstChild;
    const colorsAt = async (...xs) => pixelsOf(scene).then((pixels) => xs.map((x) => `${pixels.at(x, 50)}`).join(' '));
    expect(await colorsAt(30, 50, 70, 78)).to.equal('255,0,0,255 0,0,0,0 0,0,255,255 0,0,0,0');
    expect(scene.pick(70, 50)).to.include({ element: instances, index: 1 });
    box.size = 2;
    expect(await colorsAt(78)).to.equal('0,0,255,255');
    Object.assign(instances, { positions: grid(300), colors: new Float32Array(300 * 300 * 4).fill(1) });
    await scene.sceneHost.flush().content[box.storeRow].hierarchy.prepare();
    await pixelsOf(scene);
    const sent = await bytesUploadedBy(scene, () => (instances.colors = Array(300 * 300).fill('lime')));
    expect(sent).to.be.within(300 * 300 * 4, 300 * 300 * 4 + 1000);
    expect(await colorsAt(30)).to.equal('0,255,0,255');
    instances.colors = new Float32Array(300 * 300 * 4).fill(1);
    await pixelsOf(scene);
    instances.colors = instances.colors.fill(0xff0000ff);
    expect(await colorsAt(30)).to.equal('255,0,0,255');
    instances.positions = null;
    expect(await colorsAt(30, 50)).to.equal('0,0,0,0 0,0,0,0');
    scene.append(box);
    expect(await colorsAt(30, 50)).to.equal('0,0,0,0 255,255,255,255');
    expect(scene.pick(50, 50)).to.include({ element: box, index: null });
  });

  it('culls the copies that are out of view, to the same picture', async () => {
    const scene = await mount(`${FRONT}<d3-instances><d3-box></d3-box></d3-instances>`);
    scene.lastChild.positions = grid(101);
    const whole = await pixelsOf(scene);
    await scene.sceneHost.store.content[scene.lastChild.firstChild.storeRow].hierarchy.prepare();
    let boxes = 0;
    spy(GPURenderPassEncoder.prototype, 'drawIndexed', (_pass, _, indices, copies) => (boxes += (indices * copies) / 18));
    const culled = await pixelsOf(scene);
    expect(boxes).to.be.within(36, (101 * 101) / 3);
    expect(countDifferent(culled, whole, 0)).to.equal(0);
    expect(scene.pick(60, 40).index).to.equal(51 * 101 + 51);
    expect([
      scene.pickRegion({ x: 48, y: 0, width: 4, height: 99 }).length,
      scene.pickRegion({ x: 59, y: 39, width: 2, height: 2 }).length,
    ]).to.deep.equal([0, 1]);
  });

  it('draws many small sets at once, as it would their boxes, while they come, go, change and leave the view', async () => {
    const sets = Array.from({ length: 90 }, (_, at) => ({
      position: `${(at % 10) * 2 - 9} ${Math.floor(at / 10) - 4} 0`,
      copies: Array.from({ length: 9 + (at % 2) }, (_, copy) => ({
        place: `${copy / 5} 0 0`,
        color: `rgb(${at * 2} ${copy * 25} 99)`,
      })),
    }));
    const box = (attributes = '') => `<d3-box unlit size="0.2 0.6 0.2" ${attributes}></d3-box>`;
    const markup = (write) => FRONT + sets.map(write).join('');
    const [instanced, plain] = await Promise.all([
      mount(
        markup(
          ({ position, copies }) => `<d3-instances position="${position}" positions="${copies.map(({ place }) => place)}"
        colors="${copies.map(({ color }) => color)}">${box()}</d3-instances>`,
        ),
      ),
      mount(
        markup(
          ({ position, copies }) =>
            `<d3-group position="${position}">${copies.map(({ place, color }) => box(`position="${place}" color="${color}"`)).join('')}</d3-group>`,
        ),
      ),
    ]);
    const expectSame = async (change) => {
      for (const scene of [instanced, plain]) change(scene.children);
      expect(countDifferent(await pixelsOf(instanced), await pixelsOf(plain), 1)).to.equal(0);
    };
    await expectSame(() => {});
    expect(instanced.stats.drawCalls).to.be.within(1, 2);
    expect(instanced.pick(44.5, 50)).to.include({ element: instanced.children[45], index: 2 });
    await expectSame((children) => [46, 35, 24].forEach((at) => children[at].remove()));
    await expectSame((children) => (children[43].hidden = children[44].noDecals = true));
    await expectSame((children) => Object.assign(children[0], { position: [6, 0, 10], target: [6, 0, 0] }));
    await expectSame((children) => ([children[54].outline, children[55].scale] = ['cyan', [-1, 1, 1]]));
    await expectSame((children) => children[0].fit());
  });

  it('draws small sets of different small meshes at once', async () => {
    const footprint = (at) => `0 0, 0.8 0, 0.8 0.8, ${at % 2 ? '0.4 0.9, ' : ''}0 ${0.3 + at / 50}`;
    const floor = (at, y = 0) => `<d3-extrude points="${footprint(at)}" height="0.3" position="0 ${y} 0"></d3-extrude>`;
    const towers = (write) =>
      mount(
        VIEW + Array.from({ length: 24 }, (_, at) => write(at, `position="${(at % 6) - 3} 0 ${Math.floor(at / 6)}"`)).join(''),
      );
    const [instanced, plain] = await Promise.all([
      towers((at, place) => `<d3-instances ${place} positions="0 0 0, 0 1 0">${floor(at)}</d3-instances>`),
      towers((at, place) => `<d3-group ${place}>${floor(at)}${floor(at, 1)}</d3-group>`),
    ]);
    expect(countDifferent(await pixelsOf(instanced), await pixelsOf(plain), 3)).to.be.at.most(12);
    expect(instanced.stats.drawCalls).to.equal(1);
    for (const { children } of [instanced, plain]) {
      children[1].remove();
      children[20].outline = 'cyan';
    }
    expect(countDifferent(await pixelsOf(instanced), await pixelsOf(plain), 3)).to.be.at.most(12);
  });

  it('tells when another copy is hovered, and marks only that one', async () => {
    const scene = await mount(`${FRONT}<d3-instances positions="-1 0 0, 1 0 0"><d3-box size="2"></d3-box></d3-instances>`, {
      attributes: 'highlight',
    });
    const changes = [];
    scene.addEventListener('d3-hoverchange', ({ detail }) => changes.push(detail.index));
    for (const x of [38, 40, 60]) await mouse.move(pointIn(scene, x, 50));
    expect(changes).to.deep.equal([0, 1]);
    for (const highlight of ['outline', 'box']) {
      scene.highlight = highlight;
      const pixels = await pixelsOf(scene);
      expectColor([pixels.at(29, 50)[3], pixels.at(70, 50)[0]], [0, 255], 2);
    }
  });

  it('says what does not fit, and draws the rest', async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}<d3-instances positions="0 0 0, 3 0 0" scales="2 1" colors="red"><d3-box unlit></d3-box>
      <d3-line points="0 4 0, 1 4 0"></d3-line></d3-instances>`);
    expectColor((await pixelsOf(scene)).at(58, 50), [255, 255, 255, 255]);
    scene.lastChild.positions = new Float32Array(6_000_003);
    await scene.whenRendered();
    expect(errors).to.have.length(3);
    expect(errors.join('\n')).to.match(
      /colors has 1 entries.* 2 positions\n<d3-line>.*drawn once\n.*limit is 2,000,000 instances/,
    );
  });
});
