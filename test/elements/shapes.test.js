import { expect } from 'chai';
import { D3Shape } from 'd3-scene-elements';
import { CLIPPED } from '../support/light.js';
import { ABOVE, collectErrors, countDifferent, expectColor, FRONT, mount, pixelsOf } from '../support/scene.js';

const covered = (pixels) => pixels.data.reduce((sum, part, at) => sum + (at % 4 === 3 ? part / 255 : 0), 0);
const HEAD_ON = '<d3-light direction="0 0 -1"></d3-light>';
const TRIANGLE = '-4 -4 0, 4 -4 0, -4 4 0';

describe('shapes', () => {
  it('cover what their outlines do, from the front and from above', async () => {
    const disc = Math.PI / 4;
    const shares = {
      box: [1, 1],
      pyramid: [0.5, 1],
      sphere: [disc, disc],
      cylinder: [1, disc],
      cone: [0.5, disc],
      plane: [0, 1],
    };
    const scene = await mount('');
    for (const [name, expected] of Object.entries(shares)) {
      for (const [side, camera] of [FRONT, ABOVE].entries()) {
        scene.innerHTML = `${camera}<d3-${name} size="8"></d3-${name}>`;
        expect(covered(await pixelsOf(scene)) / 6400, name).to.be.closeTo(expected[side], 0.01);
      }
    }
  });

  it('are sized without their children, may be flat, and may stand on their position', async () => {
    const scene = await mount(
      `${FRONT}<d3-box size="2 3 0" origin="bottom" color="red"><d3-box position="-3 0 0"></d3-box></d3-box>`,
    );
    const pixels = await pixelsOf(scene);
    expect(covered(pixels)).to.equal(600 + 100);
    expect([pixels.at(50, 21)[0] > 150, pixels.at(50, 51)[3], scene.pick(50, 30).element]).to.deep.equal([
      true,
      0,
      scene.lastChild,
    ]);
  });

  it('show about their own colour under a white light head-on', async () => {
    const scene = await mount(`${FRONT}${HEAD_ON}<d3-box color="#4080c0"></d3-box>`, CLIPPED);
    expectColor((await pixelsOf(scene)).at(50, 50), [0x40, 0x80, 0xc0, 255], 12);
  });

  it('are lit alike when mirrored, and rightly when stretched', async () => {
    const scene = await mount(
      `${FRONT}<d3-light direction="-1 0 0" specular="black"></d3-light><d3-sphere size="2"></d3-sphere>`,
      CLIPPED,
    );
    const plain = await pixelsOf(scene);
    scene.lastChild.scale = '-1 1 1';
    expect(countDifferent(plain, await pixelsOf(scene), 12)).to.be.below(8);
    scene.lastChild.scale = '4 1 1';
    const [x, y] = [3.05 / 4, 0.05];
    const lit = x / 4 / Math.hypot(x / 4, y, Math.sqrt(1 - x * x - y * y));
    expect((await pixelsOf(scene)).at(80, 50)[0]).to.be.closeTo(255 * (1.055 * lit ** (1 / 2.4) - 0.055), 4);
  });

  it('look the same 10,000,000 away', async () => {
    const at = (far) => {
      const point = (x, y, z) => `${far + x} ${far + y} ${far + z}`;
      return mount(`<d3-camera position="${point(1.3, 2.1, 5)}" target="${point(0, 0, 0)}"></d3-camera>
        <d3-light type="point" position="${point(2, 3, 2)}"></d3-light>
        <d3-group position="${point(0.1, 0, 0)}"><d3-sphere scale="-1 1 1"></d3-sphere><d3-box position="1 0 0" opacity=".5"></d3-box></d3-group>
        <d3-mesh positions="${point(-2, 0, 0)}, ${point(-0.9, 0.2, 0)}, ${point(-1.7, 1.1, 0)}"></d3-mesh>`).then(pixelsOf);
    };
    const near = await at(0);
    expect(covered(near)).to.be.above(800);
    expect(countDifferent(near, await at(1e7), 2)).to.equal(0);
  });

  it('blend far to near, whatever their order, and break ties by the DOM', async () => {
    const boxes = '<d3-box color="#f008" position="0 0 2"></d3-box><d3-box color="#00f8"></d3-box>';
    const scene = await mount(`${FRONT}<d3-group unlit>${boxes}</d3-group>`, { attributes: 'background="black"' });
    const [red, blue] = scene.querySelectorAll('d3-box');
    const centre = async () => (await pixelsOf(scene)).at(50, 50);
    const [RED_ON_TOP, BLUE_ON_TOP] = [
      [136, 0, 63],
      [63, 0, 136],
    ];
    expectColor(await centre(), RED_ON_TOP);
    scene.camera.position = '0 0 -50';
    expectColor(await centre(), BLUE_ON_TOP);
    red.position = null;
    expectColor(await centre(), BLUE_ON_TOP);
    blue.after(red);
    expectColor(await centre(), RED_ON_TOP);
    scene.insertAdjacentHTML('beforeend', '<d3-box unlit color="lime" position="0 0 -3"></d3-box>');
    expectColor(await centre(), [0, 255, 0]);
  });
});

describe('<d3-mesh>', () => {
  it('shows its back only when double-sided, opaque or not', async () => {
    const scene = await mount(`${FRONT}${HEAD_ON}<d3-mesh positions="${TRIANGLE}" rotation="0 180 0"></d3-mesh>`, CLIPPED);
    for (const opacity of [1, 0.6]) {
      Object.assign(scene.lastChild, { opacity, doubleSided: false });
      expect(covered(await pixelsOf(scene))).to.equal(0);
      scene.lastChild.doubleSided = true;
      expectColor((await pixelsOf(scene)).at(70, 70), [255, 255, 255, 255 * opacity]);
    }
  });

  it('takes indices and colours', async () => {
    const scene = await mount(
      `${FRONT}<d3-mesh unlit positions="${TRIANGLE}, 4 4 0" indices="0 1 2, 2 1 3" colors="red red red red"></d3-mesh>`,
    );
    expect((await pixelsOf(scene)).count(([r, g]) => r === 255 && g === 0)).to.equal(6400);
    scene.lastChild.colors = Array(4).fill([0, 0, 1, 0.4]);
    expectColor((await pixelsOf(scene)).at(30, 60), [0, 0, 255, 102]);
  });

  it('names what is wrong with its lists', async () => {
    const errors = collectErrors();
    const scene = await mount(
      `${FRONT}<d3-mesh positions="${TRIANGLE}" indices="0 1 3"></d3-mesh><d3-mesh positions="${TRIANGLE}" uvs="0 0"></d3-mesh>`,
    );
    expect(errors).to.have.length(2);
    expect(errors.join()).to.contain('indices holds 3').and.contain('uvs has 1 entries');
    expect(scene.stats.drawn).to.equal(1);
  });
});

describe('D3Shape', () => {
  it('batches, picks and refreshes a shape that a page defines', async () => {
    class Wedge extends D3Shape {
      side = 1;
      geometry() {
        return {
          positions: [
            [0, 0, 0],
            [this.side, 0, 0],
            [0, this.side, 0],
          ],
          colors: ['red', 'red', 'red'],
        };
      }
    }
    customElements.define('test-wedge', Wedge);
    const scene = await mount(FRONT + [-4, -2, 0].map((x) => `<test-wedge unlit position="${x} 0 0"></test-wedge>`).join(''));
    expect(scene.stats).to.include({ drawn: 3, drawCalls: 1 });
    expect(scene.pick(70, 45)).to.equal(null);
    Object.assign(scene.lastChild, { side: 4 }).refresh();
    expect(scene.pick(70, 45).element).to.equal(scene.lastChild);
    expectColor((await pixelsOf(scene)).at(70, 45), [255, 0, 0, 255]);
  });

  it('reports a geometry() that throws or makes no sense', async () => {
    const errors = collectErrors();
    customElements.define(
      'test-broken',
      class extends D3Shape {
        geometry() {
          if (this.id) throw new Error('no luck');
          return { positions: [1, 2] };
        }
      },
    );
    const scene = await mount('<test-broken id="thrower"></test-broken><test-broken></test-broken><d3-box></d3-box>');
    expect(errors).to.deep.equal([
      '<test-broken>: no luck',
      '<test-broken>: geometry() gave positions=[1, 2]: expected points of 3 numbers each',
    ]);
    expect(scene.stats.drawn).to.equal(1);
  });
});
