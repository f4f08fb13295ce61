import { expect } from 'chai';
import { BLACK, BLUE, GREEN, RED, WHITE } from '../support/colors.js';
import {
  ABOVE,
  bytesUploadedBy,
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../support/scene.js';
import { FLOOR, fromAbove, HILLS, inkOf, quadrants, tag, thicknessAt } from './decal-scenes.js';

const isRed = ([red, green, , alpha]) => alpha && red > green + 8;

describe('what a decal lands on', () => {
  const camera = (position, more = '') => `<d3-camera position="${position}" target="0 0 0" ${more}></d3-camera>`;

  it('leaves the sides and underside of a thin box clean', async () => {
    const scene = await mount(
      `${camera('5 3 6')}<d3-box size="4 0.3 4" color="lime" unlit></d3-box><d3-decal size="6" fill="red"></d3-decal>`,
    );
    const top = await mount(`${camera('5 3 6')}<d3-box size="4 0.3 4" color="lime" unlit></d3-box>
      <d3-plane size="4" position="0 0.151 0" color="red" unlit></d3-plane>`);
    expect(countDifferent(await pixelsOf(scene), await pixelsOf(top), 100)).to.be.at.most(8);
    scene.camera.position = '5 -3 6';
    expect((await pixelsOf(scene)).count(([red]) => red > 0)).to.equal(0);
  });

  it('keeps 8px on flat ground and on an 80 degree slope, near and far, with every lens and hand', async () => {
    const scene = await mount(
      `<d3-camera></d3-camera><d3-plane size="4000" color="black" unlit></d3-plane>
      <d3-decal path="M-2000 0H2000" stroke="red" stroke-width="8px"></d3-decal>`,
      { height: 240 },
    );
    const lenses = [
      '',
      'projection="orthographic" height="10"',
      'handedness="left" fov="90"',
      'frustum="-1 2 -2 1" near="2"',
      'projection="orthographic" frustum="-1 9 -3 7" handedness="left"',
      'width="1" height="1" near="1" far="900"',
    ];
    for (const lens of lenses) {
      for (const [position, tilt] of [
        ['0 10 10', 0],
        ['0 10 10', 80],
        ['0 300 1', 80],
        ['0 7 100', 0],
      ]) {
        scene.firstChild.outerHTML = camera(position, lens);
        scene.querySelector('d3-plane').rotation = [tilt, 0, 0];
        expectColor(
          [thicknessAt(await pixelsOf(scene), { x: 50 })],
          [8],
          position === '0 7 100' ? 1 : 0.3,
          `${lens} ${position} ${tilt}`,
        );
      }
    }
  });

  it('paints only the floor within its depth, and a wall when turned to it', async () => {
    const scene = await mount(`${camera('0 7 14')}<d3-group color="black" unlit><d3-plane size="6"></d3-plane>
      <d3-plane size="6" position="0 4 0"></d3-plane><d3-box size="6 4 0.2" position="0 2 -3"></d3-box></d3-group>
      <d3-decal size="9" depth="1" fill="lime"></d3-decal>
      <d3-decal rotation="90 0 0" position="0 1.5 -3" path="M-9 0H9" stroke="red"></d3-decal>`);
    const pixels = await pixelsOf(scene);
    const at = (point) => pixels.at(scene.camera.project(point).x, scene.camera.project(point).y);
    expectColor(at([0, 0, 1]), GREEN);
    expectColor(at([0, 4, 0]), BLACK);
    expectColor(at([0, 0.4, -2.9]), BLACK);
    expectNear(thicknessAt(pixels, { x: 50 }), 2, 0.1);
  });

  it('never tints a no-decals box or a line, and leaves no halo', async () => {
    const things = (flag) => `${camera('3 9 8')}<d3-box size="2" rotation="10 25 0" color="lime" unlit ${flag}></d3-box>
      <d3-line points="-3 1 3, 3 1 2" color="lime" width="4px"></d3-line>`;
    const scene = await mount(
      `${things('no-decals')}<d3-plane size="99" color="blue" unlit></d3-plane><d3-decal size="99" fill="red"></d3-decal>`,
    );
    const expected = await mount(`${things('')}<d3-plane size="99" color="red" unlit></d3-plane>`);
    for (const position of ['0 0 0', '1.23 0.5 -1', '-2 0.9 1.1']) {
      for (const each of [scene, expected]) each.querySelector('d3-box').position = position;
      expect(countDifferent(await pixelsOf(scene), await pixelsOf(expected))).to.equal(0);
    }
    scene.querySelector('d3-box').noDecals = false;
    expect(countDifferent(await pixelsOf(scene), await pixelsOf(expected))).to.be.above(100);
  });

  it('is right from inside the projector, and where the near plane cuts it', async () => {
    const tall = '<d3-box position="0 0 90" size="1 40 1"></d3-box>';
    const black = { attributes: 'background="black"' };
    const scene = await mount(`<d3-camera></d3-camera>${tall}${FLOOR}<d3-decal size="2 8" fill="red"></d3-decal>`, black);
    const expected = await mount(`<d3-camera></d3-camera>${tall}<d3-plane size="2 8" color="red" unlit></d3-plane>`, black);
    for (const view of [
      camera('0 1 3'),
      camera('0.5 2 1', 'near="1.8"'),
      camera('0 1 6', 'near="4"'),
      camera('0 0.3 2', 'fov="120"'),
    ]) {
      for (const each of [scene, expected]) each.firstChild.outerHTML = view;
      const pixels = await pixelsOf(scene);
      expect(pixels.count(isRed), view).to.be.above(200);
      expect(countDifferent(pixels, await pixelsOf(expected), 110), view).to.equal(0);
    }
  });

  it("looks the same at the Earth's radius, and stays put on a moving receiver", async () => {
    const site = (far) => `<d3-camera position="${far + 3} ${far + 9} ${8 - far}" target="${far} ${far} ${-far}"></d3-camera>
      <d3-group position="${far} ${far} ${-far}">${HILLS}</d3-group>
      <d3-decal points="${[
        [-3, -3],
        [3, -2],
        [0, 3],
      ].map(([x, z]) => [x + far, z - far])}" fill="red" stroke="lime" dash="0.5"></d3-decal>`;
    const near = await pixelsOf(await mount(site(0)));
    expect(near.count(isRed)).to.be.above(500);
    expect(countDifferent(near, await pixelsOf(await mount(site(6_378_137))), 24)).to.equal(0);
    const scene = await fromAbove('size="4" fill="red"', '<d3-box size="2" color="black" unlit></d3-box>');
    scene.querySelector('d3-box').position = '2 30 0';
    expectNear(inkOf(await pixelsOf(scene)), 200, 1);
  });

  it('is the same while receivers move and once they rest, when its projector is narrowed to them', async () => {
    const scene = await mount(`${camera('9 6 9')}${HILLS}<d3-box position="9 9 9" color="black" unlit></d3-box>
      <d3-decal position="1 0 1" size="2" fill="red" stroke="lime"></d3-decal>
      <d3-decal position="-3 0 2" rotation="20 30 10" fill="red"></d3-decal>`);
    const [terrain, box, decal] = scene.querySelectorAll('d3-terrain, d3-box, d3-decal');
    const changes = [
      () => (box.position = '1 3 1'),
      () => (terrain.size = '12 2 12'),
      () => Object.assign(terrain, { rotation: '5 40 10', position: '0 -1 0' }),
      () => ([decal.position, box.position] = ['2 0 -1', '2 2 -1']),
    ];
    for (const change of changes) {
      let moving;
      scene.addEventListener('d3-render', () => (moving = pixelsOfImage(scene.sceneHost.canvas)), { once: true });
      change();
      const resting = await pixelsOf(scene);
      expect(resting.count(isRed)).to.be.above(50);
      expect(countDifferent(moving, resting, 40), String(change)).to.equal(0);
    }
  });

  it('covers ground that is rough within a pixel', async () => {
    const scene = await mount(`${camera('0 5 9')}<d3-terrain size="12 1 12" color="lime" unlit></d3-terrain>
      <d3-decal size="20" fill="red"></d3-decal>`);
    const heightOf = (x, z) => Math.sin(x / 12) * Math.cos(z / 9) + 0.025 * Math.sin(x * x + z * z * 1.7 + x * z);
    scene.querySelector('d3-terrain').heights = Float32Array.from({ length: 100 * 100 }, (_, at) =>
      heightOf(at % 100, Math.floor(at / 100)),
    );
    const pixels = await pixelsOf(scene);
    expect(pixels.count(([, green]) => green > 32) / pixels.count(isRed)).to.be.below(0.002);
  });

  it('ends on a rough cliff without speckles, above and below its `max-angle`', async () => {
    const scene = await mount(`${camera('0 2 9')}<d3-terrain size="12 1 12" color="black" unlit></d3-terrain>
      <d3-decal size="20" fill="red" max-angle="60"></d3-decal>`);
    const heightOf = (x, z) => 3 * Math.tanh((30 - z) / 5) + 0.14 * Math.sin(x * x + z * z * 1.7 + x * z);
    scene.querySelector('d3-terrain').heights = Float32Array.from({ length: 60 * 60 }, (_, at) =>
      heightOf(at % 60, Math.floor(at / 60)),
    );
    const pixels = await pixelsOf(scene);
    const redsIn = (top, rows) => Array.from({ length: 80 * rows }, (_, at) => pixels.at(10 + (at % 80), top + at / 80)[0]);
    expect(redsIn(32, 36).filter((red) => red > 64).length, 'specks on the cliff').to.be.at.most(2);
    expect(redsIn(90, 10).filter((red) => red < 128).length, 'holes at its foot').to.be.at.most(2);
  });

  it('is cut by `clip`', async () => {
    expectNear(inkOf(await pixelsOf(await fromAbove('size="4" clip="1 0 0 1"'))), 1200, 1);
  });
});

describe('many decals', () => {
  it('lie by `order`, then by the document, through every change', async () => {
    const scene = await mount(`${ABOVE}${FLOOR}${['red', 'lime', 'blue'].map((fill) => tag('d3-decal', { fill })).join('')}`);
    const [red, green, blue] = scene.querySelectorAll('d3-decal');
    const steps = [
      [() => {}, BLUE],
      [() => scene.append(red), RED],
      [() => (green.order = 1), GREEN],
      [() => (green.hidden = true), RED],
      [() => red.remove(), BLUE],
      [() => (blue.fill = 'white'), WHITE],
      [() => (blue.fill = 'none'), BLACK],
    ];
    for (const [change, color] of steps) {
      change();
      expectColor((await pixelsOf(scene)).at(50, 50), color);
      const seen = scene.pick(50, 50).element;
      expect(seen.fill ?? seen.color).to.equal(
        { [RED]: 'red', [GREEN]: 'lime', [BLUE]: 'blue', [WHITE]: 'white', [BLACK]: 'black' }[color],
      );
    }
  });

  it('take few draws with mixed materials, keep their order, and upload only the one that changes', async () => {
    const scene = await mount(`${ABOVE}${FLOOR}`, { width: 400, height: 400 });
    const materials = [
      { src: canvasOf([['#f00']], 4) },
      { src: canvasOf([['#0f0']], 8) },
      { fill: 'blue', stroke: 'blue' },
      { blend: 'multiply' },
    ];
    const add = (properties) => scene.appendChild(Object.assign(document.createElement('d3-decal'), properties));
    const decals = Array.from({ length: 1000 }, (_, at) =>
      add({ size: 0.1, position: [(at % 32) * 0.3 - 4.7, 0, Math.floor(at / 32) * 0.3 - 4.7], ...materials[at % 4] }),
    );
    await pixelsOf(scene);
    expect(scene.stats.drawCalls).to.be.below(10);
    expect(await bytesUploadedBy(scene, () => (decals[502].points = '0 0, 0.05 0, 0 0.05'))).to.be.below(500);
    for (const [at, material] of [1, 0, 2, 1, 0].entries()) add({ size: [9 - at * 2, 1], ...materials[material] });
    const pixels = await pixelsOf(scene);
    [GREEN, RED, BLUE, GREEN, RED].forEach((color, at) => expectColor(pixels.at(40 + at * 40, 200), color));
    decals[0].position = '99 0 0';
    await scene.whenRendered();
    expect([scene.stats.culled, decals[0].inView, decals[1].inView]).to.deep.equal([1, false, true]);
  });

  it('draw nothing and harm nothing when degenerate or wrong, and free what they held', async () => {
    const errors = collectErrors();
    const scene = await mount(`${ABOVE}${FLOOR}`);
    const harmless = [
      'points=""',
      'path=""',
      'points="1 1"',
      'points="1 1 1 1" stroke="red"',
      'points="0 0 1 1 2 2"',
      'size="0"',
      'scale="0"',
      'scale="1 0 1"',
      'path="M0 0z"',
      'stroke="red" stroke-width="0"',
      'topology="triangles" points="0 0 1 1 2 2" uvs="0 0 1 1 1 0"',
    ];
    const wrong = ['path="M0 0L1 1 2"', 'topology="segments" points="0 0 1 1 2 2"', 'stipple="ff" fill="none"'];
    scene.insertAdjacentHTML(
      'beforeend',
      `<d3-group>${[...harmless, ...wrong].map((text) => `<d3-decal ${text}></d3-decal>`).join('')}</d3-group>`,
    );
    expect(inkOf(await pixelsOf(scene))).to.equal(0);
    expect(scene.pick(50, 50).element.localName).to.equal('d3-plane');
    expect(errors.toSorted()).to.deep.equal([
      '<d3-decal>: path="M0 0L1 1 2": expected a number at character 11, the end',
      '<d3-decal>: points has 3 pairs; expected 2 for each of the segments',
      '<d3-decal>: stipple="ff": expected none, hatch, cross, dots, checker, or 32 rows of up to 8 hexadecimal digits',
    ]);
    const { gpuBytes } = scene.stats;
    Object.assign(scene.lastChild.firstChild, {
      points: new Float64Array(1_000_000).map((_, at) => Math.sin(at / 2e5 + (at % 2))),
      src: quadrants(),
    });
    await scene.whenRendered();
    expect(scene.stats.gpuBytes - gpuBytes).to.be.above(8e6);
    scene.lastChild.remove();
    await scene.whenRendered();
    expect(scene.stats.gpuBytes).to.be.at.most(gpuBytes);
  });
});
