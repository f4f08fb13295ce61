import { expect } from 'chai';
import fc from 'fast-check';
import { Field } from '../../../src/heatmaps/field.js';
import { WHITE } from '../../support/colors.js';
import { ABOVE, bytesUploadedBy, collectErrors, expectColor, mount, pixelsOf } from '../../support/scene.js';

const AREA = { left: -5, top: -5, right: 5, bottom: 5 };
const SAMPLES = [
  [-2.95, -2.95, 18],
  [3.05, -1.95, 26],
  [0.05, 0.05, 21],
  [-1.95, 3.05, 28],
  [2.05, 3.05, 19],
];

async function show(attributes, samples = SAMPLES) {
  const scene = await mount(`${ABOVE}<d3-plane size="10" unlit color="white"></d3-plane>
    <d3-colormap id="map" colors="black red"></d3-colormap>
    <d3-heatmap colormap="#map" samples="${samples}" ${attributes}></d3-heatmap>`);
  return { scene, heatmap: scene.lastChild, map: scene.querySelector('#map') };
}

const pixelOf = (pixels, x, z) => pixels.at(x * 10 + 50, z * 10 + 50);

describe('a field', () => {
  const place = fc.integer({ min: -50, max: 50 }).map((tenths) => tenths / 10);
  const scattered = fc.uniqueArray(fc.tuple(place, place, fc.integer({ min: -99, max: 99 })), {
    minLength: 1,
    maxLength: 30,
    selector: ([x, z]) => `${x} ${z}`,
  });

  it('is exact at each sample, as is what is drawn, and stays within their range', () => {
    const check = (samples, origin) => {
      const field = new Field(Float64Array.from(samples.flatMap(([x, z, value]) => [x, z, value + origin])), AREA, null);
      const { min, max } = field.values;
      for (const [x, z, value] of samples) {
        expect(field.valueAt(x, z)).to.equal(value + origin);
        expect(field.valueAt(x + 1e-7, z)).to.be.closeTo(value + origin, 1e-2);
        expect(field.lattice.at(x, z) + field.values.origin).to.be.closeTo(value + origin, (max - min) / 255);
      }
      const drawn = field.lattice.controls.map((control) => control + field.values.origin - origin);
      expect(drawn.every((value) => value > min - origin - 1e-3 && value < max - origin + 1e-3)).to.equal(true);
    };
    fc.assert(fc.property(scattered, fc.constantFrom(0, 1.7e12), check), { numRuns: 20 });
  });

  it("follows a slope between its samples, where bull's-eyes would make steps of it", () => {
    const samples = Array.from({ length: 25 }, (_, at) => [(at % 5) * 2 - 4, Math.floor(at / 5) * 2 - 4, (at % 5) * 2 - 4]);
    const field = new Field(Float64Array.from(samples.flat()), AREA, null);
    for (let x = -2; x <= 2; x += 0.25) for (const z of [0, 1]) expect(field.valueAt(x, z)).to.be.closeTo(x, 0.25);
  });

  it('follows 100,000 samples of a smooth function', () => {
    const truth = (x, z) => Math.sin(x * 2) * Math.cos(z * 3);
    const samples = new Float64Array(300_000);
    for (let at = 0; at < samples.length; at += 3) {
      const [x, z] = [((at * 0.2516258887) % 1) * 10 - 5, ((at * 0.1899467637) % 1) * 10 - 5];
      samples.set([x, z, truth(x, z)], at);
    }
    const field = new Field(samples, AREA, null);
    for (let x = -4.9; x < 4.9; x += 0.13) expect(field.lattice.at(x, x / 2)).to.be.closeTo(truth(x, x / 2), 0.005);
    expect(field.valueAt(samples[999], samples[1000])).to.equal(samples[1001]);
  });
});

describe('<d3-heatmap>', () => {
  it('paints each value within its drawing, gives it to hits, and follows its colormap without sending its field', async () => {
    const { scene, heatmap, map } = await show('points="-4 -4, 4 -4, 4 4, -4 4" size="9 7"', [...SAMPLES, [1, 1, NaN]]);
    const expectPainted = async (low, high) => {
      const pixels = await pixelsOf(scene);
      for (const [x, z] of [...SAMPLES, [1.05, 1.05], [-3.55, 0.55]])
        expectColor(pixelOf(pixels, x, z), [(255 * (heatmap.valueAt(x, z) - low)) / (high - low), 0, 0], 2);
      for (const [x, z] of [
        [4.3, 0],
        [0, 3.8],
      ])
        expectColor(pixelOf(pixels, x, z), WHITE);
    };
    await expectPainted(18, 28);
    expect(await bytesUploadedBy(scene, () => (map.domain = [0, 30]))).to.be.below(100);
    await expectPainted(0, 30);
    const hit = scene.pick(80.5, 30.5);
    expect(hit.element).to.equal(heatmap);
    expect(hit.value).to.be.closeTo(26, 1e-4);
    heatmap.samples = '0 0 5';
    expect(heatmap.valueAt(3, 3)).to.equal(5);
  });

  it('draws a line wherever its value is at a contour', async () => {
    const { scene, heatmap, map } = await show('size="8" contours="[22]"');
    map.colors = 'red red';
    const pixels = await pixelsOf(scene);
    let crossings = 0;
    for (let z = -3.45; z < 3.5; z += 0.5) {
      for (let x = -3.45; x < 3.5; x += 0.1) {
        const sideAt = (dx, dz) => Math.sign(heatmap.valueAt(x + dx, z + dz) - 22);
        const near = (reach) => [-reach, reach].some((dx) => [-reach, reach].some((dz) => sideAt(dx, dz) !== sideAt(0, 0)));
        if (!near(0.16)) expect(pixelOf(pixels, x, z)[0]).to.equal(255);
        if (near(0.02) && ++crossings) expect(pixelOf(pixels, x, z)[0]).to.be.below(150);
      }
    }
    expect(crossings).to.be.above(3);
  });

  it('sums samples within a radius, and leaves the rest of the ground as it is', async () => {
    const { scene, heatmap } = await show('mode="density" radius="2"', [
      [-2, 0.05, 3],
      [-2, 0.05, 1],
      [2, 0.05, 2],
    ]);
    expect([-2, -1, 0, 2].map((x) => heatmap.valueAt(x, 0.05))).to.deep.equal([4, 4 * 0.75 ** 2, 0, 2]);
    const pixels = await pixelsOf(scene);
    for (const x of [-1.95, -0.95, 2.05]) expectColor(pixelOf(pixels, x, 0.05), [(255 * heatmap.valueAt(x, 0.05)) / 4, 0, 0], 2);
    expectColor(pixelOf(pixels, 0, 1.5), WHITE);
    expect(scene.pick(50, 65).element.localName).to.equal('d3-plane');
  });

  it('draws nothing, and says nothing, when every sample is a gap', async () => {
    const errors = collectErrors();
    const { scene, heatmap } = await show('size="8"', [[0, 0, NaN]]);
    expectColor((await pixelsOf(scene)).at(50, 50), WHITE);
    expect([heatmap.valueAt(0, 0), errors]).to.deep.equal([NaN, []]);
  });
});
