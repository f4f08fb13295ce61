import { expect } from 'chai';
import { Gltf, SQUARE } from '../../support/models.js';
import fc from 'fast-check';
import { mouse, pointIn } from '../../support/input.js';
import {
  bytesUploadedBy,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  FRONT,
  mount,
  pixelsOf,
} from '../../support/scene.js';

const WHITE = { attributes: 'background="white"' };
const LOW = '<d3-camera position="3 1.5 8" target="0 0 0"></d3-camera>';
const ACROSS = 'points="-4 0 0, 4 0 0" width="10px"';
const isRed = ([red, green]) => red === 255 && green === 0;
const isBlack = ([red, green, blue]) => red + green + blue === 0;

describe('lines among other things', () => {
  it('takes the text colour while its variable is undefined, and then follows the variable', async () => {
    const scene = await mount(`${FRONT}<d3-line points="-4 0 0, 4 0 0" width="8px" color="var(--late)"></d3-line>`);
    expectColor((await pixelsOf(scene)).at(50, 50), [0, 0, 0, 255]);
    scene.style.setProperty('--late', 'red');
    expectColor((await pixelsOf(scene)).at(50, 50), [255, 0, 0, 255]);
  });

  it('show their CSS colour, inherit it, and default to currentColor', async () => {
    const scene = await mount(
      `${FRONT}<d3-group color="#4080c0"><d3-line ${ACROSS}></d3-line></d3-group>
      <d3-line ${ACROSS} position="0 2 0"></d3-line><d3-line ${ACROSS} position="0 -2 0" color="#4080c080"></d3-line>`,
      WHITE,
    );
    scene.style.color = '#c08040';
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(50, 50), [64, 128, 192]);
    expectColor(pixels.at(50, 30), [192, 128, 64]);
    expectColor(pixels.at(50, 70), [159, 191, 223]);
    scene.lastElementChild.color = null;
    expectColor((await pixelsOf(scene)).at(50, 70), [192, 128, 64]);
  });

  it('are picked on the wings of an arrowhead, and not beside them', async () => {
    const scene = await mount(`${FRONT}<d3-line ${ACROSS} arrow="end"></d3-line>`);
    const hits = () =>
      [
        [63, 61],
        [75, 56],
        [80, 61],
        [55, 61],
        [37, 39],
      ].map(([x, y]) => !!scene.pick(x, y));
    expect(hits()).to.deep.equal([true, true, false, false, false]);
    scene.lastElementChild.arrow = 'start';
    expect(hits()).to.deep.equal([false, false, false, false, true]);
  });

  it('hide and are hidden, layer with translucent shapes, add light, and go on top', async () => {
    const scene = await mount(
      `${FRONT}<d3-line ${ACROSS} color="red"></d3-line><d3-group unlit>
      <d3-box position="-3 0 -0.35" color="blue"></d3-box><d3-box position="-1 0 -2" color="blue"></d3-box>
      <d3-box position="1 0 2" color="#00f8"></d3-box><d3-box position="3 0 -2" color="#00f8"></d3-box></d3-group>`,
      WHITE,
    );
    const line = scene.querySelector('d3-line');
    const expectRow = async (...colors) => {
      const pixels = await pixelsOf(scene);
      colors.forEach((color, index) =>
        [46, 50].forEach((y) => expectColor(pixels.at(20 + index * 20, y), color, 2, `box ${index}`)),
      );
    };
    await expectRow([0, 0, 255], [255, 0, 0], [119, 0, 136], [255, 0, 0]);
    line.opacity = 0.5;
    await expectRow([0, 0, 255], [128, 0, 127], [119, 59, 195], [187, 59, 127]);
    Object.assign(line, { opacity: 1, blend: 'add' });
    await expectRow([0, 0, 255], [255, 0, 255]);
    Object.assign(line, { blend: null, occlude: 'none' });
    await expectRow([255, 0, 0], [255, 0, 0], [255, 0, 0], [255, 0, 0]);
    expect(scene.pick(20, 50).element).to.equal(line);
  });

  it('leave translucent shapes as they were when a translucent line appears', async () => {
    const scene = await mount(
      `${LOW}<d3-plane size="4" color="tan"></d3-plane><d3-plane size="3" color="#f008"></d3-plane>
      <d3-sphere size="2" color="#00f8" double-sided></d3-sphere><d3-line points="0 3 0,
        0 3 1" width="0" opacity="0.5"></d3-line>`,
      WHITE,
    );
    scene.querySelectorAll('d3-plane')[1].position = '0 0.01 0';
    const before = await pixelsOf(scene);
    Object.assign(scene.querySelector('d3-line'), { width: 1e-3, opacity: 1e-3 });
    expect(countDifferent(await pixelsOf(scene), before, 64)).to.equal(0);
  });

  it('lie whole on a floor or a wall, in the order of the document, and are picked there', async () => {
    const scene = await mount(
      `${LOW}<d3-group><d3-plane size="20" color="blue" unlit double-sided></d3-plane>
      <d3-line points="-2 0 1, 2 0 1, 2 0 -2" width="12px" color="red"></d3-line>
      <d3-line points="-2 0 1, 2 0 1, 2 0 -2" width="3px" color="black"></d3-line></d3-group>`,
      WHITE,
    );
    const [group, plane, wide, thin] = scene.querySelectorAll('d3-group, d3-group *');
    for (const rotation of ['0 0 0', '0 0 80', '60 20 0']) {
      Object.assign(group, { rotation });
      thin.hidden = plane.hidden = true;
      const alone = await pixelsOf(scene);
      plane.hidden = false;
      const resting = await pixelsOf(scene);
      expect(resting.count(isRed), rotation).to.be.at.least(alone.count(isRed));
      for (let y = 0; y < 100; y += 3) {
        for (let x = 0; x < 100; x += 3) if (isRed(alone.at(x, y))) expect(scene.pick(x + 0.5, y + 0.5).element).to.equal(wide);
      }
      thin.hidden = false;
      const both = (await pixelsOf(scene)).count(isBlack);
      wide.hidden = true;
      expect(both, rotation)
        .to.equal((await pixelsOf(scene)).count(isBlack))
        .and.above(50);
      wide.hidden = false;
    }
    group.append(wide);
    expect((await pixelsOf(scene)).count(isBlack)).to.equal(0);
  });

  it('are cut by clip', async () => {
    const scene = await mount(`${FRONT}<d3-group clip="1 0 0 1"><d3-line ${ACROSS} color="red"></d3-line></d3-group>`, WHITE);
    for (const opacity of [1, 0.999]) {
      scene.querySelector('d3-line').opacity = opacity;
      const pixels = await pixelsOf(scene);
      expect([isRed(pixels.at(58, 50)), isRed(pixels.at(61, 50))]).to.deep.equal([true, false]);
    }
  });

  it('look the same 10,000,000 away, and count in bounds', async () => {
    const at = (far) =>
      mount(
        `<d3-camera position="${far + 3} 2 ${far + 8}" target="${far} 0 ${far}"></d3-camera>
      <d3-line points="${far - 2.013} 0 ${far}, ${far} 2 ${far + 0.37},
        ${far + 2} 0 ${far}" width="0.2" dash="0.5" color="red"></d3-line>`,
        WHITE,
      );
    const [near, far] = [await at(0), await at(1e7)];
    expect((await pixelsOf(near)).count(isRed)).to.be.above(50);
    expect(countDifferent(await pixelsOf(near), await pixelsOf(far))).to.equal(0);
    expectNear(far.querySelector('d3-line').getBounds().min, [1e7 - 2.113, -0.1, 1e7 - 0.1], 1e-6);
  });

  it('draw without antialiasing', async () => {
    const scene = await mount(
      `${FRONT}<d3-box unlit color="red"></d3-box><d3-line points="-4 -1 0, 4 1 0" color="red"></d3-line>
      <d3-line points="-4 3 0, 4 4 0" color="red" occlude="none"></d3-line>`,
      { attributes: 'background="white" no-antialias' },
    );
    const pixels = await pixelsOf(scene);
    expect(pixels.count(([, green]) => green < 255))
      .to.equal(pixels.count(isRed))
      .and.be.closeTo(100 + 141 + 162, 15);
  });
});

describe('picking a line', () => {
  it('finds it where it is drawn, with either lens, also past the camera', async () => {
    const scene = await mount('<d3-camera position="1 2 6" target="0 0 0"></d3-camera><d3-line color="red"></d3-line>', WHITE);
    const line = scene.querySelector('d3-line');
    const points = fc.array(
      fc.array(
        fc.noBias(fc.integer({ min: -60, max: 80 })).map((n) => n / 10),
        { minLength: 3, maxLength: 3 },
      ),
      { minLength: 2 },
    );
    await fc.assert(
      fc.asyncProperty(points, fc.constantFrom('perspective', 'orthographic'), async (list, projection) => {
        Object.assign(line, { points: list, width: '9px' });
        scene.camera.projection = projection;
        const pixels = await pixelsOf(scene);
        for (let y = 1; y < 100; y += 4) {
          for (let x = 1; x < 100; x += 4) {
            const green = pixels.at(x, y)[1];
            if (green % 255 === 0) expect(!!scene.pick(x + 0.5, y + 0.5), `${x} ${y}`).to.equal(!green);
          }
        }
      }),
      { numRuns: 8, endOnFailure: true },
    );
  });

  it('takes a thin one within 6px, names the segment, and answers rays, regions and clicks', async () => {
    const scene = await mount(`${FRONT}<d3-line points="-4 0 0, 0 0 0, 4 0 0, 4 4 0" width="1px"></d3-line>`);
    const line = scene.querySelector('d3-line');
    const hit = scene.pick(60, 52.9);
    expect([hit.element, hit.index, scene.pick(60, 53.1), scene.pickAll(51, 50).length]).to.deep.equal([line, 1, null, 1]);
    expectNear(hit.point, [1, 0, 0]);
    expect(scene.pick({ origin: [-2, 7, 0.1], direction: [0, -1, 0] }).distance).to.be.closeTo(7, 1e-9);
    expect(scene.pickRegion({ x: 20, y: 20, width: 60, height: 25 })).to.deep.equal([]);
    expect(scene.pickRegion({ x: 20, y: 20, width: 5, height: 40 })).to.deep.equal([line]);
    line.width = 2;
    expect([!!scene.pick(60, 59), !!scene.pick(60, 61)]).to.deep.equal([true, false]);
    expect(scene.pickRegion({ x: 20, y: 20, width: 60, height: 25 })).to.deep.equal([line]);
    const clicked = new Promise((resolve) => line.addEventListener('click', resolve));
    await mouse.click(pointIn(scene, 30, 50));
    expect((await clicked).hit.index).to.equal(0);
  });
});

describe('many lines and long lines', () => {
  it('share one draw, upload only the one that changed, and free what they held', async () => {
    const scene = await mount(FRONT + `<d3-line ${ACROSS}></d3-line>`.repeat(1000).replaceAll('10px', '1px'));
    const lines = scene.querySelectorAll('d3-line');
    expect(scene.stats.drawCalls).to.equal(1);
    expect(await bytesUploadedBy(scene, () => (lines[3].points = '0 0 0, 1 1 0'))).to.be.below(300);
    expect(await bytesUploadedBy(scene, () => (lines[3].width = '4px'))).to.be.below(200);
    expect(await bytesUploadedBy(scene, () => (lines[3].points = '0 0 0, 1 1 0, 2 0 0'))).to.be.below(600);
    expect(await bytesUploadedBy(scene, () => scene.camera.orbit(5, 5))).to.equal(0);
    for (const line of lines) line.remove();
    await scene.whenRendered();
    expect(scene.frameLoop.renderer.scene.heap.firstPage.end).to.equal(0);
  });

  it('take a handful of draws for a million points, and refuse more than two million', async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}<d3-line color="red" width="1px"></d3-line>`, WHITE);
    const line = scene.querySelector('d3-line');
    line.points = new Float32Array(3e6).map((_, at) => (at % 3 ? 0.05 : at / 300 - 9995));
    expect(isRed((await pixelsOf(scene)).at(95, 49))).to.equal(true);
    expect(scene.stats.drawCalls).to.equal(4);
    for (let times = 0; times < 3; times++) expect(scene.pick(50, 50).index).to.be.closeTo(999_500, 1);
    line.points = new Float32Array(6e6 + 3);
    await scene.whenRendered();
    expect(errors).to.have.length(1);
    expect(errors[0]).to.include('the limit is 2,000,000 points');
  });
});

describe('edges', () => {
  const inked = (pixels) => pixels.count(([red]) => red < 128);

  it('draw the visible creases of a box as lines along them would be, and no diagonals', async () => {
    const scene = await mount(
      `${LOW}<d3-box size="3" unlit edges="black" edge-width="3px"></d3-box><d3-line hidden topology="segments"
      color="black" width="3px" scale="1.5" points="-1 1 1, 1 1 1, 1 1 1, 1 -1 1, 1 -1 1, -1 -1 1, -1 -1 1, -1 1 1, 1 1 1, 1 1 -1,
      1 1 -1, 1 -1 -1, 1 -1 -1, 1 -1 1, -1 1 1, -1 1 -1, -1 1 -1, 1 1 -1"></d3-line>`,
      WHITE,
    );
    scene.camera.position = '5 4 8';
    const edges = await pixelsOf(scene);
    for (const element of scene.querySelectorAll('d3-box, d3-line')) element.hidden = !element.hidden;
    expect(inked(edges)).to.be.above(500);
    expect(countDifferent(edges, await pixelsOf(scene), 128)).to.be.at.most(12);
  });

  it('draw a sphere as an unbroken ring from any side, and follow `none`', async () => {
    const scene = await mount(
      `${FRONT}<d3-group edges="black" edge-width="0.4"><d3-sphere size="8" unlit></d3-sphere></d3-group>`,
      WHITE,
    );
    const sphere = scene.querySelector('d3-sphere');
    // A world width is not scaled by `size`.
    for (const rotation of ['0 0 0', '33 20 0', '80 0 10']) {
      sphere.rotation = rotation;
      const pixels = await pixelsOf(scene);
      for (let y = 0; y < 100; y++) {
        for (let x = 0; x < 100; x++) {
          const off = Math.abs(Math.hypot(x - 49.5, y - 49.5) - 40);
          if (off < 1.3 || off > 2.8) expect(pixels.at(x, y)[0], `${x} ${y}`).to.equal(off < 2 ? 0 : 255);
        }
      }
    }
    sphere.edges = 'none';
    expect(inked(await pixelsOf(scene))).to.equal(0);
  });

  it('take one draw for thousands of shapes, fade with opacity, and upload little for one', async () => {
    const boxes = Array.from({ length: 2000 }, (_, index) => `<d3-box position="${index * 3} 0 0" size="2"></d3-box>`);
    const scene = await mount(`${FRONT}<d3-group unlit edges="red" edge-width="2px">${boxes.join('')}</d3-group>`, WHITE);
    const box = scene.querySelector('d3-box');
    expect(scene.stats.drawCalls).to.equal(2);
    expect(await bytesUploadedBy(scene, () => (box.edges = 'blue'))).to.be.below(300);
    expectColor((await pixelsOf(scene)).at(50, 40), [0, 0, 255]);
    Object.assign(box, { edges: '#0008', rotation: '30 0 0' });
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(50, 46), [119, 119, 119], 2);
    expect(
      pixels.count(([red]) => red < 117),
      'pixels blended twice',
    ).to.equal(0);
  });

  it('when translucent, lie far to near among other translucent things, and over their own shape', async () => {
    const scene = await mount(
      `${FRONT}<d3-box size="4" unlit color="lime" opacity="0.5" edges="black" edge-width="6px"></d3-box>
      <d3-line ${ACROSS} color="#f008" position="0 0 -5"></d3-line>`,
      WHITE,
    );
    expectColor((await pixelsOf(scene)).at(28, 50), [127, 59, 59], 2);
    scene.lastChild.position = '0 0 5';
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(28, 50), [195, 59, 59], 2);
    for (const y of [31, 40]) expectColor(pixels.at(31, y), [63, 127, 63], 2);
  });

  it('on copies match those on single shapes', async () => {
    const box = '<d3-box size="1 2 1" origin="bottom"></d3-box>';
    const scene = await mount(
      `${LOW}<d3-group unlit edges="black" edge-width="2px">
      <d3-instances positions="-2 0 0, 1 -1 1" rotations="0 0 0, 0 30 20" scales="1 1 1, -1.5 1 1">${box}</d3-instances>
      <d3-group hidden position="-2 0 0">${box}</d3-group>
      <d3-group hidden position="1 -1 1" rotation="0 30 20" scale="-1.5 1 1">${box}</d3-group></d3-group>`,
      WHITE,
    );
    const copies = await pixelsOf(scene);
    for (const element of scene.lastElementChild.children) element.hidden = !element.hidden;
    expect(inked(copies)).to.be.above(400);
    expect(countDifferent(copies, await pixelsOf(scene), 128)).to.be.at.most(4);
  });

  it('do not cross a flat face that is made of several primitives', async () => {
    const gltf = new Gltf();
    const part = ([left, bottom, right, top]) =>
      gltf.mesh({ positions: [left, bottom, 0, right, bottom, 0, right, top, 0, left, top, 0], indices: SQUARE.indices });
    const [whole, ...others] = [
      [-4, -4, 0, 4],
      [0, -4, 4, 1],
      [0, 1, 4, 4],
    ].map(part);
    for (const other of others) gltf.json.meshes[whole].primitives.push(...gltf.json.meshes[other].primitives);
    gltf.node({ mesh: whole });
    const scene = await mount(`${FRONT}<d3-model unlit color="white" edges="black" edge-width="2px"></d3-model>`, WHITE);
    scene.lastChild.src = gltf.file();
    expect(inked(await pixelsOf(scene))).to.be.closeTo(82 * 82 - 78 * 78, 4);
  });

  it('leave no specks on a plate, over the walls of its holes', async () => {
    const centres = Array.from({ length: 25 }, (_, at) => [((at % 5) - 2) * 3, (Math.floor(at / 5) - 2) * 3]);
    const holes = centres.map(([x, z]) => `M${x - 0.5} ${z}a.5 .5 0 0 0 1 0a.5 .5 0 0 0 -1 0Z`).join('');
    const scene = await mount(
      `<d3-camera target="0 0 0"></d3-camera>
      <d3-extrude path="M-90 -90H90V90H-90Z${holes}" fill-rule="evenodd" height="2" position="0 -2 0" unlit edges="black"></d3-extrude>`,
      { width: 400, height: 300 },
    );
    const specks = [];
    for (let turn = 0; turn < 12; turn++) {
      scene.camera.position = [16 * Math.sin(turn / 2), 12, 16 * Math.cos(turn / 2)];
      const { data } = await pixelsOf(scene);
      for (let at = 0; at < data.length / 4; at++) {
        if (data[at * 4] > 128 || !data[at * 4 + 3]) continue;
        const [x, , z] = scene.pick((at % 400) + 0.5, Math.floor(at / 400) + 0.5)?.point ?? centres[0].toSpliced(1, 0, 0);
        if (centres.every((centre) => Math.hypot(centre[0] - x, centre[1] - z) > 0.9)) specks.push([turn, at]);
      }
    }
    expect(specks).to.deep.equal([]);
  });

  it('do not show through the face of a cut', async () => {
    const scene = await mount(
      `<d3-camera position="1 9 2" target="0 0 0"></d3-camera>
      <d3-box size="4" clip="0 1 0 1" unlit edges="black" edge-width="2px"></d3-box>`,
      WHITE,
    );
    const box = scene.querySelector('d3-box');
    for (const scale of ['1', '-1 1 1']) {
      box.scale = scale;
      scene.camera.position = '1 9 4';
      const pixels = await pixelsOf(scene);
      const redAt = (point) => pixels.at(scene.camera.project(point).x, scene.camera.project(point).y)[0];
      expect([redAt([0, -2, -2]), redAt([-2, -2, 0]), redAt([0, -2, 2])]).to.deep.equal([255, 255, 0]);
    }
  });

  it('are waited for on a large mesh', async () => {
    const scene = await mount(`${FRONT}<d3-mesh unlit edges="black" edge-width="2px"></d3-mesh>`, WHITE);
    const side = 250;
    const positions = Array.from({ length: side * side }, (_, at) => [
      ((at % side) / (side - 1)) * 8 - 4,
      (Math.floor(at / side) / (side - 1)) * 8 - 4,
      0,
    ]);
    const indices = positions.flatMap(([x, y], at) =>
      x < 4 && y < 4 ? [at, at + 1, at + side, at + side, at + 1, at + side + 1] : [],
    );
    Object.assign(scene.querySelector('d3-mesh'), { positions, indices });
    await scene.whenRendered();
    expect(scene.stats.drawCalls).to.equal(2);
    expect(inked(await pixelsOf(scene))).to.be.closeTo(82 * 82 - 78 * 78, 4);
  });
});
