import { expect } from 'chai';
import { encode } from 'fast-png';
import { ABOVE, canvasOf, collectErrors, expectColor, expectNear, mount, pixelsOf } from '../support/scene.js';

const down = (scene, x, z) => scene.pick({ origin: [x, 1000, z], direction: [0, -1, 0] });
const yOf = (element) => element.worldMatrix[13];

describe('<d3-extrude>', () => {
  const FRAME = 'M-4-4H4V4H-4Z M-2-2H2V2H-2Z M-1-1H1V1H-1Z';

  it('raises a footprint whose walls face out, whichever way it winds', async () => {
    for (const points of ['0 0, 4 0, 4 1, 1 1, 1 4, 0 4', '0 4, 1 4, 1 1, 4 1, 4 0, 0 0, 0 4']) {
      const scene = await mount(`${ABOVE}<d3-extrude points="${points}" height="3" color="red" unlit></d3-extrude>`);
      expect(scene.lastChild.getBounds()).to.deep.equal({ min: [0, 0, 0], max: [4, 3, 4] });
      const pixels = await pixelsOf(scene);
      expect(pixels.count(([red]) => red > 128)).to.equal(700);
      const wall = scene.pick({ origin: [9, 1, 3], direction: [-1, 0, 0] });
      expectNear([...wall.point, ...wall.normal], [1, 1, 3, 1, 0, 0], 1e-6);
      expectNear(scene.pick({ origin: [0.5, -9, 3], direction: [0, 1, 0] }).point, [0.5, 0, 3], 1e-6);
    }
  });

  it('makes holes and islands by the fill rule, as the browser does', async () => {
    const scene = await mount(`${ABOVE}<d3-extrude></d3-extrude>`);
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    for (const path of [FRAME, 'M-4-4H4V4H-4Z M-2-2V2H2V-2Z M-1-1H1V1H-1Z', 'M-4-4H0V4H-4Z M0-4H4V4H0Z M1-1V1H2V-1Z']) {
      for (const fillRule of ['nonzero', 'evenodd']) {
        Object.assign(scene.lastChild, { path, fillRule });
        for (let x = -4.5; x < 5; x++)
          expect(!!down(scene, x, 0.3), `${path} ${fillRule} ${x}`).to.equal(
            context.isPointInPath(new Path2D(path), x, 0.3, fillRule),
          );
      }
    }
    scene.lastChild.path = FRAME;
    expectNear(scene.pick({ origin: [1.5, 0.5, 0], direction: [1, 0, 0] }).normal, [-1, 0, 0], 1e-6);
  });

  it('draws nothing for a footprint with no area, and reports bad path data once', async () => {
    const errors = collectErrors();
    const tags = ['points="0 0 1 1 2 2"', 'points=""', 'path="M1 1z"', 'path="M0 0 L1 x"'];
    const scene = await mount(tags.map((tag) => `<d3-extrude ${tag}></d3-extrude>`).join(''));
    scene.lastChild.height = 2;
    expect((await pixelsOf(scene)).count(([, , , alpha]) => alpha)).to.equal(0);
    expect(errors).to.deep.equal(['<d3-extrude>: path="M0 0 L1 x": expected a number at character 9, "x"']);
  });
});

describe('<d3-terrain>', () => {
  it('lays rows from -z over its size, and heightAt is on the surface that is picked', async () => {
    const scene = await mount(`${ABOVE}<d3-terrain heights="1 2 5, 3 -4 0" size="8 2 6" color="red" unlit></d3-terrain>`);
    const terrain = scene.lastChild;
    expectNear(Object.values(terrain.getBounds()).flat(), [-4, -8, -3, 4, 10, 3], 1e-6);
    expectNear([terrain.heightAt(-4, -3), terrain.heightAt(4, -3), terrain.heightAt(0, 3)], [2, 10, -8]);
    expect(terrain.heightAt(4.1, 0)).to.equal(null);
    expectColor((await pixelsOf(scene)).at(50, 50), [255, 0, 0, 255]);
    for (const change of [{}, { position: '1 5 0', rotation: '0 30 0' }, { rotation: '4 30 3', origin: 'bottom' }]) {
      Object.assign(terrain, change);
      for (let x = -1.7; x < 2; x += 0.45) expectNear(terrain.heightAt(x, x / 2), down(scene, x, x / 2).point[1], 1e-5);
    }
  });

  it('finds the columns from how the heights are written', async () => {
    const errors = collectErrors();
    const terrain = (await mount('<d3-terrain></d3-terrain>')).lastChild;
    const forms = [
      '0 0 7\r\n0 0 0',
      '[[0,0,7],[0,0,0]]',
      [
        [0, 0, 7],
        [0, 0, 0],
      ],
      '0,0,7;0,0,0',
      new Float32Array([0, 7, 0, 0]),
      '0,7,0,0',
    ];
    for (const heights of forms) expectNear(Object.assign(terrain, { heights }).heightAt(0.5, -0.5), 7);
    expectNear(Object.assign(terrain, { heights: '0 0 7 0 0 0', columns: 3 }).heightAt(0.5, -0.5), 7);
    expect(Object.assign(terrain, { columns: 4 }).heightAt(0, 0)).to.equal(null);
    await terrain.scene.whenRendered();
    expect(errors).to.deep.equal(['<d3-terrain>: heights has 6 numbers; expected two or more whole rows of 4']);
  });

  it('keeps the 16 bits of a PNG, reads a canvas, and reports a file that is no image', async () => {
    const errors = collectErrors();
    const scene = await mount('<d3-terrain size="2 65535 2"></d3-terrain>');
    const terrain = scene.lastChild;
    const atLoad = [];
    terrain.addEventListener('d3-load', () => atLoad.push(terrain.heightAt(1, -1)));
    const png = encode({ width: 2, height: 2, depth: 16, channels: 1, data: new Uint16Array([0, 12_345, 1, 65_535]) });
    for (const src of [
      URL.createObjectURL(new Blob([png])),
      canvasOf(
        [
          ['#000', '#333'],
          ['#000', '#fff'],
        ],
        1,
      ),
      URL.createObjectURL(new Blob(['no'])),
    ]) {
      terrain.src = src;
      await scene.whenRendered();
    }
    expectNear(atLoad, [12_345, 65_535 / 5], 1e-6);
    expect(errors).to.have.length(1);
    expect(errors[0]).to.match(/<d3-terrain>: src=.*is not an image/);
  });
});

describe('clamp', () => {
  it('follows the terrain and the node through every kind of change', async () => {
    const scene =
      await mount(`<d3-group><d3-box clamp position="1 2 0"><d3-box clamp position="2 0 0"></d3-box></d3-box></d3-group>
      <d3-group><d3-terrain heights="0 1, 0 1" size="10"></d3-terrain></d3-group>`);
    const [group, box, child, holder, terrain] = scene.querySelectorAll('*');
    const steps = [
      [() => {}, 8, 8],
      [() => (box.position = '-1 2 0'), 6, 6],
      [() => Object.assign(group, { position: '1 30 0', scale: '1 2 1' }), 9, 7],
      [() => (holder.position = '1 10 0'), 18, 16],
      [() => (terrain.size = '10 20 10'), 22, 22],
      [() => (terrain.heights = '1 1, 1 1'), 34, 30],
      [() => (child.clamp = false), 34, 34],
      [() => (box.position = '40 3 0'), 36, 36],
      [() => (box.position = '0 1 0'), 32, 32],
      [() => Object.assign(group, { position: '0 7 0' }) && terrain.remove(), 9, 9],
      [() => scene.prepend(terrain), 22, 22],
    ];
    for (const [change, ...heights] of steps) {
      change();
      expectNear([yOf(box), yOf(child)], heights);
    }
    expect(box.position).to.deep.equal([0, 1, 0]);
  });

  it('stands on a terrain that changed while nothing was clamped', async () => {
    const scene = await mount('<d3-terrain heights="1 1, 1 1" size="9 1 9"></d3-terrain><d3-box clamp></d3-box>');
    const [terrain, box] = scene.children;
    box.clamp = false;
    expect(box.worldMatrix[13]).to.equal(0);
    terrain.position = [0, 2, 0];
    expect(terrain.heightAt(0, 0)).to.equal(3);
    box.clamp = true;
    expect(box.worldMatrix[13]).to.equal(3);
  });

  it('gives a page lists that share no buffer, and that keep their rows', async () => {
    const scene = await mount(
      '<d3-terrain heights="1 2 3, 4 5 6"></d3-terrain><d3-mesh positions="0 0 0, 1 0 0, 0 1 0"></d3-mesh>',
    );
    const [terrain, mesh] = scene.children;
    for (const list of [terrain.heights, mesh.positions]) expect(list.buffer.byteLength).to.equal(list.byteLength);
    mesh.positions[3] = 7;
    for (const shape of [terrain, mesh]) shape.refresh();
    expect([terrain.heightAt(0, -0.5), mesh.getBounds().max[0]]).to.deep.equal([2, 7]);
  });

  it('stands on the highest terrain, and never on one that it carries', async () => {
    const flat = (y) => `<d3-terrain heights="${y} ${y} ${y} ${y}"></d3-terrain>`;
    const scene = await mount(`${flat(-3)}${flat(-1)}${flat(-2)}<d3-group clamp>${flat(5)}</d3-group>`);
    expectNear(yOf(scene.lastChild), -1);
  });
});
