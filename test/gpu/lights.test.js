import { expect } from 'chai';
import fc from 'fast-check';
import { toLinear } from '../../src/values/color.js';
import { byteOf, CLIPPED, neutral } from '../support/light.js';
import { ABOVE, bytesUploadedBy, collectErrors, countDifferent, expectColor, mount, pixelsOf } from '../support/scene.js';

const FLOOR = '<d3-plane size="10 10"></d3-plane>';
const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));
const cosine = (wholeCone) => Math.cos((wholeCone / 360) * Math.PI);

/** The diffuse light at a point of the floor, by the formulas in the manual. Null where a pixel straddles the range. */
function formula(light, x, z) {
  const { type = 'directional', position = [0, 0, 0], direction = [1, -1, -1], intensity = 1, range = Infinity } = light;
  const { attenuation: [a0, a1, a2] = [1, 0, 0], innerAngle = 11.25, outerAngle = 45, falloff = 1 } = light;
  if (type === 'ambient') return intensity;
  if (type === 'directional') return intensity * Math.max(-unit(direction)[1], 0);
  const way = [x - position[0], -position[1], z - position[2]];
  const d = Math.hypot(...way);
  if (Math.abs(d - range) < 1e-3) return NaN;
  const off = unit(way).reduce((sum, part, axis) => sum + part * unit(direction)[axis], 0);
  const cone = Math.min(Math.max((off - cosine(outerAngle)) / (cosine(innerAngle) - cosine(outerAngle)), 0), 1) ** falloff;
  return d > range ? 0 : (intensity * (type === 'spot' ? cone : 1) * Math.max(position[1] / d, 0)) / (a0 + a1 * d + a2 * d * d);
}

async function expectFormula(lights, { offset = 0, every = 3 } = {}) {
  const scene = await mount(`<d3-group position="${offset} ${-offset} ${offset}">${ABOVE}${FLOOR}</d3-group>`, CLIPPED);
  scene.firstChild.append(
    ...lights.map((light) => Object.assign(document.createElement('d3-light'), { specular: 'black', ...light })),
  );
  const pixels = await pixelsOf(scene);
  for (let index = 0; index < 10_000; index += every) {
    const [x, y] = [index % 100, Math.floor(index / 100)];
    const sum = lights.reduce((total, light) => total + formula(light, (x - 49.5) / 10, (y - 49.5) / 10), 0);
    if (!Number.isNaN(sum)) expectColor(pixels.at(x, y), [byteOf(sum)], 1.5, `at ${x} ${y}`);
  }
  return scene;
}

const scattered = (count, ranges) => {
  const between = (min, max) => fc.noBias(fc.integer({ min: min * 997, max: max * 997 })).map((value) => value / 997);
  const lamp = fc.record({
    position: fc.tuple(
      between(-6, 6),
      between(0, 1).map((y) => y * 0.2 + 0.01),
      between(-6, 6),
    ),
    range: fc.constantFrom(...ranges),
  });
  return fc.sample(lamp, count).map((light) => ({ ...light, type: 'point', intensity: 0.2 }));
};

describe('lights', () => {
  const CASES = {
    'a directional light': [{}],
    'a directional light from below': [{ direction: [0, 1, 0] }],
    'ambient lights': [
      { type: 'ambient', intensity: 0.2 },
      { type: 'ambient', intensity: 0.1 },
    ],
    'a point light with attenuation': [{ type: 'point', position: [1, 2, -1], attenuation: [0.5, 0.2, 0.1] }],
    'a point light with a range': [{ type: 'point', position: [-1, 2, 1], range: 3.5 }],
    'a spot light': [{ type: 'spot', position: [-4, 4, 4] }],
    'a spot light with its own cones': [
      { type: 'spot', position: [0, 3, 0], direction: [1, -3, 0], innerAngle: 30, outerAngle: 100, falloff: 2.5 },
    ],
    'every kind together': [
      { intensity: 0.2 },
      { type: 'ambient', intensity: 0.05 },
      { type: 'spot', position: [-4, 4, 4], range: 7, intensity: 0.4 },
      { type: 'point', position: [2, 1, 2], intensity: 0.3 },
    ],
  };
  for (const [name, lights] of Object.entries(CASES)) {
    it(`follows the formulas for ${name}`, () => expectFormula(lights, { every: 7 }));
  }

  it('shows a default surface in about its own colour, head-on', async () => {
    const pixels = await pixelsOf(
      await mount(`${ABOVE}<d3-plane size="10" color="#4080c0"></d3-plane>
      <d3-light direction="0 -1 0"></d3-light>`),
    );
    expectColor(pixels.at(50, 50), [0x40, 0x80, 0xc0], 20);
  });

  it('colours diffuse light, highlights and ambient light apart', async () => {
    const light = '<d3-light direction="0 -1 0" color="#800000" specular="lime" ambient="#000080"></d3-light>';
    const pixels = await pixelsOf(await mount(`${ABOVE}<d3-plane size="10" roughness="0.7"></d3-plane>${light}`, CLIPPED));
    // Head-on, GGX gives f0 / (4 α²).
    expectColor(pixels.at(50, 50), [128, byteOf(0.04 / 4 / 0.7 ** 4), 128]);
  });

  it('turns with its parent, and is off while hidden', async () => {
    const scene = await mount(
      `${ABOVE}${FLOOR}<d3-group rotation="0 0 60">
      <d3-light direction="0 -1 0" specular="black"></d3-light></d3-group>`,
      CLIPPED,
    );
    expectColor((await pixelsOf(scene)).at(50, 50), [byteOf(0.5)]);
    scene.lastChild.hidden = true;
    expectColor((await pixelsOf(scene)).at(50, 50), [0, 0, 0, 255], 0);
    scene.lastChild.remove();
    expect(countDifferent(await pixelsOf(scene), await pixelsOf(await mount(ABOVE + FLOOR, CLIPPED)), 0)).to.equal(0);
  });

  it('sums a thousand ranged lights, and sends nothing of them when the camera moves', async () => {
    const scene = await expectFormula(scattered(1000, [0.3, 0.5]), { every: 23 });
    expect(await bytesUploadedBy(scene, () => scene.camera.pan(5, 5))).to.equal(0);
    expect(await bytesUploadedBy(scene, () => (scene.querySelector('d3-light').color = 'red'))).to.be.below(300);
  });

  it('sums lights of very different ranges, 10,000,000 from the origin', async () => {
    const lights = scattered(120, [1e-9, 1e-6, 1e-3, 0.05, 0.3, 2, 9, 100, 1e4, 1e9, 1e40]);
    await expectFormula(
      lights.map((light) => ({ ...light, intensity: 0.05 })),
      { offset: 1e7, every: 23 },
    );
  });

  it('follows lamps as they change, as a fresh scene would', async () => {
    const scene = await expectFormula(scattered(20, [1, 2]), { every: 97 });
    const lights = [...scene.querySelectorAll('d3-light')];
    const edits = { color: 'red', position: '1 0.5 1', range: '6', type: 'directional', ambient: '#040', hidden: '' };
    for (const light of lights) {
      for (const name of ['type', 'position', 'range', 'intensity', 'specular']) light.setAttribute(name, light[name]);
    }
    for (const [index, [name, value]] of Object.entries(edits).entries()) {
      await scene.whenRendered();
      lights[index].setAttribute(name, value);
      expect(countDifferent(await pixelsOf(scene), await pixelsOf(await mount(scene.innerHTML, CLIPPED))), name).to.equal(0);
    }
  });

  for (const [limit, markup, message] of [
    [64, 'type="point" position="0 1e4 0"', '64 lights without a range'],
    [4096, 'type="point" range="1" position="0 1e4 0"', '4,096 lights with a range'],
  ]) {
    it(`refuses once past ${message}, and lights the rest`, async () => {
      const errors = collectErrors();
      const lights = `<d3-light ${markup} intensity="0"></d3-light>`.repeat(limit + 1);
      const scene = await mount(`${ABOVE}${FLOOR}<d3-light type="ambient" color="teal"></d3-light>${lights}`, {
        width: 8,
        height: 8,
        ...CLIPPED,
      });
      scene.querySelector('d3-light').color = 'red';
      expectColor((await pixelsOf(scene)).at(4, 4), [255, 0, 0]);
      expect(errors).to.have.length(1);
      expect(errors[0]).to.include('d3-light').and.include(message);
    });
  }

  it('gives metal dark, pale and bright things to reflect in the studio, and nothing black', async () => {
    const pixels = await pixelsOf(await mount('<d3-sphere metalness="1" roughness="0.1"></d3-sphere>'));
    const within = (low, high) => pixels.count(([red, , , alpha]) => alpha === 255 && red >= low && red <= high);
    expect(within(0, 40)).to.equal(0);
    for (const [low, high] of [
      [41, 110],
      [130, 190],
      [200, 245],
      [250, 255],
    ])
      expect(within(low, high)).to.be.above(30);
  });

  it('shows a white box against a white page and a black one from every side, and tells its faces apart', async () => {
    const scene = await mount('<d3-camera target="0 0 0"></d3-camera><d3-box color="white"></d3-box>', { width: 48, height: 48 });
    for (const position of ['0 4 0.01', '0 -4 0.01', '0 0 4', '1 3 2', '-2 -1 3', '3 1 -1', '-3 0.2 1', '2 2 2', '-2 1.5 3']) {
      scene.camera.position = position;
      const pixels = await pixelsOf(scene);
      expect(
        pixels.count(([red, , , alpha]) => alpha === 255 && (red > 245 || red < 128)),
        position,
      ).to.equal(0);
    }
    scene.camera.position = '2 1.5 2';
    const pixels = await pixelsOf(scene);
    const [top, left, right] = [pixels.at(24, 16)[0], pixels.at(18, 28)[0], pixels.at(30, 28)[0]];
    expect(Math.min(top - left, left - right)).to.be.above(15);
  });
});

describe('tone mapping', () => {
  const SURFACES = `${ABOVE}<d3-light type="ambient"></d3-light><d3-plane size="5" position="-2.5 0 0"></d3-plane>
    <d3-plane size="5" position="2.5 0 0" color="#10f0ff" unlit></d3-plane>`;

  it('maps the exposed light on lit surfaces as Khronos PBR Neutral does, or clips it, and leaves unlit ones alone', async () => {
    const scene = await mount(SURFACES, { width: 16, height: 16 });
    const byte = fc.noBias(fc.integer({ min: 0, max: 255 }));
    const cases = fc.sample(fc.tuple(fc.tuple(byte, byte, byte), fc.constantFrom(0, 0.2, 1, 2.5, 40)), 24);
    for (const [index, [color, exposure]] of cases.entries()) {
      const toneMapping = index % 4 ? null : 'none';
      Object.assign(scene, { exposure, toneMapping }).querySelector('d3-plane').color = `rgb(${color})`;
      const light = color.map((part) => toLinear(part / 255) * exposure);
      const pixels = await pixelsOf(scene);
      expectColor(pixels.at(4, 8), (toneMapping ? light : neutral(light)).map(byteOf), 1, `${color} at ${exposure}`);
      expectColor(pixels.at(12, 8), [0x10, 0xf0, 0xff], 0);
    }
  });
});
