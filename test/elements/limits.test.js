// Past a limit an element gets one error that names it, and the rest draws. Those of lines, text, models, particles and lights
// are tested with those elements.
import { expect } from 'chai';
import { encode } from 'fast-png';
import { collectErrors, expectColor, FRONT, mount, pixelsOf } from '../support/scene.js';

const zeros = (count) => new Float32Array(count);
/** With an odd count of points, each of its edges crosses all but its two neighbours. */
const star = (count) =>
  Float64Array.from({ length: count * 2 }, (_, at) => (at % 2 ? Math.sin : Math.cos)((at >> 1) * (1 - 1 / count) * Math.PI));
const canvas = (width, height) => {
  const made = Object.assign(document.createElement('canvas'), { width, height });
  Object.assign(made.getContext('2d'), { fillStyle: 'lime' }).fillRect(0, 0, width, height);
  return made;
};

/** A small file whose header claims 60,000 pixels a side. */
function boastfulPng() {
  const bytes = encode({ width: 1, height: 1, data: new Uint8Array(4) });
  for (const at of [16, 20]) new DataView(bytes.buffer, bytes.byteOffset).setUint32(at, 60_000);
  return URL.createObjectURL(new Blob([bytes], { type: 'image/png' }));
}

const OVER = [
  ['d3-instances', () => ({ positions: zeros(2_000_001 * 3) }), 'the limit is 2,000,000 instances'],
  ['d3-decal', () => ({ points: zeros(500_001 * 2) }), 'the limit is 500,000 points'],
  ['d3-extrude', () => ({ points: zeros(500_001 * 2) }), 'the limit is 500,000 points'],
  ['d3-extrude', () => ({ points: star(711) }), 'the limit is 500,000 points, counting two for each crossing'],
  ['d3-extrude', () => ({ points: '0 0, 1e308 0, -1e308 1e308, 1 1' }), 'the limit is 1e30 for a coordinate'],
  ['d3-mesh', () => ({ positions: zeros(3_000_001 * 3) }), 'the limit is 3,000,000 points'],
  ['d3-mesh', () => ({ indices: zeros(4_000_001 * 3) }), 'the limit is 4,000,000 triangles'],
  ['d3-terrain', () => ({ heights: zeros(2_500_001) }), 'the limit is 2,500,000 heights'],
  ['d3-terrain', () => ({ src: boastfulPng() }), 'src="blob:'],
  ['d3-billboard', () => ({ src: canvas(16_385, 1) }), 'the limit is 16,384 pixels a side'],
];

describe('limits', () => {
  let scene, errors;
  beforeEach(async () => {
    errors = collectErrors();
    scene = await mount(`${FRONT}<d3-box unlit color="red" size="4"></d3-box>`, { width: 20, height: 20 });
  });
  const middle = async () => (await pixelsOf(scene)).at(10, 10);

  for (const [tag, properties, message] of OVER) {
    it(`<${tag}> says ${message}`, async () => {
      scene.append(Object.assign(document.createElement(tag), properties()));
      expectColor(await middle(), [255, 0, 0, 255]);
      expect(errors).to.have.length(1);
      expect(errors[0]).to.contain(`<${tag}>`).and.contain(message);
    });
  }

  it('scales an image of 16,384 pixels down to what the device takes', async () => {
    Object.assign(scene.lastChild, { color: 'white', map: canvas(16_384, 2) });
    expectColor(await middle(), [0, 255, 0, 255]);
    expect(errors).to.deep.equal([]);
  });

  it('draws 256 levels of nesting, and gives one error for all that lies deeper', async () => {
    let parent = scene;
    for (let level = 1; level < 256; level++) parent = parent.appendChild(document.createElement('d3-group'));
    parent.innerHTML =
      '<d3-box unlit color="blue" size="5"><d3-box unlit size="6"><d3-box unlit size="7"></d3-box></d3-box></d3-box>';
    expectColor(await middle(), [0, 0, 255, 255]);
    expect(errors).to.deep.equal(['<d3-box>: the limit is 256 levels of nesting, so it is not drawn']);
  });

  it('takes 250,000 elements, and gives one error for however many more', async () => {
    scene.insertAdjacentHTML('beforeend', '<d3-group></d3-group>'.repeat(250_000 - 3));
    scene.insertAdjacentHTML(
      'beforeend',
      `<d3-box unlit color="blue" size="5"></d3-box>${'<d3-box size="6"></d3-box>'.repeat(100)}`,
    );
    expectColor(await middle(), [0, 0, 255, 255]);
    expect(errors).to.deep.equal(['<d3-box>: the limit is 250,000 elements in a scene, so it is not drawn']);
  });
});
