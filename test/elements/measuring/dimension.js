import { expect } from 'chai';
import { lengthDigits, withUnit } from '../../../src/tools/measure/figures.js';
import { collectErrors, expectNear, FRONT, mount, pixelsOf } from '../../support/scene.js';

/** The words that tools have laid out, with their boxes. */
export function figuresOf(scene) {
  const labels = scene.sceneHost.store.content.filter((content) => content?.overlay && content.look?.layout);
  return labels.map(({ look: { layout, offset } }) => ({
    text: layout.lines[0].runs.map(([text]) => text).join(''),
    left: offset[0] - layout.width / 2,
    right: offset[0] + layout.width / 2,
    top: offset[1] - layout.height / 2,
    bottom: offset[1] + layout.height / 2,
  }));
}

const SIZE = { width: 200, height: 200 };

function isRed({ data, width }, x, y) {
  const [r, g, , a] = data.subarray((y * width + x) * 4);
  return a > 128 && r - g > 70;
}

describe('<d3-dimension>', () => {
  it('has its value at once, in world units or degrees, times its factor', () => {
    const dimension = Object.assign(document.createElement('d3-dimension'), { from: [1, 1, 1], to: [4, 5, 1] });
    expect(dimension.value).to.equal(5);
    Object.assign(dimension, { scale: -2, rotation: [10, 20, 30], position: [5e5, 0, -5e6], factor: 10 });
    expectNear(dimension.value, 100, 1e-7);
    Object.assign(dimension, { via: [4, 1, 1], factor: null });
    expectNear(dimension.value, 90, 1e-7);
    dimension.via = dimension.from;
    expect(dimension.value).to.equal(0);
  });

  it('writes figures without noise', () => {
    expect([0.43750001, 1234.567, 123456.7, 1.9999999].map(lengthDigits)).to.deep.equal(['0.4375', '1234.6', '123457', '2']);
    expect(['mm', '°', '"', '', ' m'].map((unit) => withUnit('2', unit))).to.deep.equal(['2 mm', '2°', '2"', '2', '2 m']);
  });

  it('draws its line, arrows and extension lines over the scene, and is not picked or fitted', async () => {
    const markup = '<d3-dimension from="-4 -2 0" to="4 -2 0" offset="0 4 0" unit="m" color="red"></d3-dimension>';
    const scene = await mount(`${FRONT}<d3-box position="-3 0 3" size="3 8 1"></d3-box>${markup}`, SIZE);
    const pixels = await pixelsOf(scene);
    const red = (...places) => places.map(([x, y]) => isRed(pixels, x, y));
    expect(red([45, 60], [29, 61], [170, 61], [20, 100], [180, 56])).to.not.include(false);
    expect(red([45, 62], [100, 140], [20, 139])).to.not.include(true);
    expect(figuresOf(scene).map(({ text }) => text)).to.deep.equal(['8 m']);
    expect([scene.pick(150, 60), scene.lastChild.getBounds()]).to.deep.equal([null, null]);

    Object.assign(scene.lastChild, { from: [4, 0, 0], to: [0, 4, 0], via: [0, 0, 0], offset: null, unit: null });
    const arc = await pixelsOf(scene);
    expect(isRed(arc, 100 + Math.floor(56 * Math.cos(0.3)), 100 - Math.ceil(56 * Math.sin(0.3)))).to.equal(true);
    expect(figuresOf(scene)[0].text).to.equal('90°');
    scene.lastChild.remove();
    expect(isRed(await pixelsOf(scene), 150, 100)).to.equal(false);
  });

  it('keeps figures in the view and apart, and follows a format', async () => {
    const errors = collectErrors();
    const scene = await mount(
      `${FRONT}<d3-dimension from="4 4.9 0" to="400 4.9 0" format=",.1f" factor="10" symbol="R"></d3-dimension>
      <d3-dimension from="-4 0 0" to="4 0 0" format="nonsense"></d3-dimension>
      <d3-dimension from="0 -3 0" to="0 3 0"></d3-dimension>
      <d3-dimension from="20 0 0" to="30 0 0"></d3-dimension>`,
      SIZE,
    );
    const [long, level, upright, ...others] = figuresOf(scene);
    expect([long.text, level.text, upright.text, ...others]).to.deep.equal(['R3,960.0', '8', '6']);
    expect(long.right <= 200 && long.top >= 0).to.equal(true);
    expect(upright.top >= level.bottom || upright.bottom <= level.top).to.equal(true);
    expect(errors).to.have.length(1);
    expect(errors[0]).to.contain('format="nonsense"');
  });
});
