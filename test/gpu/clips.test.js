import { expect } from 'chai';
import { collectErrors, countDifferent, expectColor, FRONT, mount, pixelsOf } from '../support/scene.js';

const shown = (pixels) => pixels.count((color) => color[3] > 0);
const SLANT = '<d3-camera position="4 5 7" target="0 0 0"></d3-camera>';

describe('clip', () => {
  for (const look of ['unlit', 'unlit opacity="0.5"']) {
    it(`cuts in its own space, whatever the size: ${look}`, async () => {
      const scene = await mount(`${FRONT}<d3-box ${look} size="4" position="1 0 0" scale="2 1 1" clip="2 0 0 1"></d3-box>`);
      expect(shown(await pixelsOf(scene))).to.equal(50 * 40);
      expect(scene.pick(68, 50).element).to.equal(scene.lastChild);
      expect(scene.pick(72, 50)).to.equal(null);
      scene.lastChild.rotation = [0, 0, 90];
      const turned = await pixelsOf(scene);
      expect([shown(turned), turned.at(60, 38)[3], turned.at(60, 42)[3] > 0]).to.deep.equal([50 * 40, 0, true]);
      scene.lastChild.clip = null;
      expect(shown(await pixelsOf(scene))).to.equal(80 * 40);
    });
  }

  it('adds up nested cuts, and follows a move out of one', async () => {
    const scene = await mount(`${FRONT}<d3-group clip="1 0 0 1, -1 0 0 1"><d3-group><d3-group clip="0 1 0 0">
      <d3-box unlit size="8" clip="0 -1 0 3"></d3-box></d3-group></d3-group></d3-group>`);
    expect(shown(await pixelsOf(scene))).to.equal(20 * 30);
    scene.querySelector('d3-group').clip = [1, 0, 0, 0];
    expect(shown(await pixelsOf(scene))).to.equal(40 * 30);
    scene.append(scene.querySelector('d3-box'));
    expect(shown(await pixelsOf(scene))).to.equal(80 * 70);
  });

  it('closes a cut solid, over the floor that it stands on, as if it had been made that size', async () => {
    const around = (box) =>
      mount(`${SLANT}<d3-plane size="9" color="blue"></d3-plane><d3-box color="tomato" origin="bottom" ${box}></d3-box>`);
    const [cut, made] = [await pixelsOf(await around('size="3" clip="0 1 0 1"')), await pixelsOf(await around('size="3 1 3"'))];
    // An edge may differ by one sample of four, since the rasteriser rounds corners; a face may not differ at all.
    // At the cut's two outer corners the solid is under a pixel thick, and its lid wins over its side.
    expect(countDifferent(cut, made, 65)).to.be.at.most(2);
    for (let at = 0; at < 98 * 98; at++) {
      const [x, y] = [1 + (at % 98), 1 + Math.floor(at / 98)];
      const flat = [
        [-1, 0],
        [1, 0],
        [0, -1],
        [0, 1],
      ].every(([dx, dy]) => Math.abs(made.at(x + dx, y + dy)[0] - made.at(x, y)[0]) < 3);
      if (flat && made.at(x, y)[0] > 100) expectColor(cut.at(x, y), made.at(x, y), 2, `at ${x} ${y}`);
    }
  });

  it('keeps a face that lies in a plane, and shows no lid on an open sheet', async () => {
    const markup = (clip) => `${SLANT}<d3-box size="3" clip="${clip}"></d3-box>
      <d3-plane size="5" position="0 0 0" rotation="180 0 0" clip="${clip && '0 -1 0 1'}"></d3-plane>`;
    const [cut, whole] = [await pixelsOf(await mount(markup('0 1 0 1.5'))), await pixelsOf(await mount(markup('')))];
    expect(countDifferent(cut, whole, 3)).to.be.below(8);
  });

  it('is the same 10,000,000 away, also when the plane is written in world coordinates', async () => {
    const at = async (far) => {
      const inside = `<d3-group position="${far} 0 ${far}">${SLANT}<d3-sphere size="5"></d3-sphere></d3-group>`;
      return pixelsOf(await mount(`<d3-group clip="1 1 2 ${far * 3 + 1}">${inside}</d3-group>`));
    };
    expect(countDifferent(await at(0), await at(1e7 + 0.37), 3)).to.be.below(4);
  });

  it('refuses a seventh plane, a missing number and a normal of 0, and draws uncut', async () => {
    const errors = collectErrors();
    const clips = ['1 0 0 0 '.repeat(7), '1 0 0', '0 0 0 1'];
    const scene = await mount(
      FRONT + clips.map((clip, index) => `<d3-box unlit position="${index * 2} 0 0" clip="${clip}"></d3-box>`).join(''),
    );
    expect(shown(await pixelsOf(scene))).to.equal(300);
    expect(errors.map((message) => /limit is 6 planes|expected planes/.exec(message)?.[0])).to.deep.equal([
      'limit is 6 planes',
      'expected planes',
      'expected planes',
    ]);
  });

  it('keeps or drops a label of a fixed size whole, by its anchor', async () => {
    const labels = '<d3-billboard size="40px" position="-0.1 0 0"></d3-billboard><d3-html position="1 0 0">cut</d3-html>';
    const scene = await mount(`${FRONT}<d3-group clip="1 0 0 0">${labels}</d3-group>`);
    expect(shown(await pixelsOf(scene))).to.equal(40 * 40);
    expect(scene.pick(65, 50).element.localName).to.equal('d3-billboard');
    expect(scene.querySelector('d3-html').checkVisibility({ visibilityProperty: true })).to.equal(false);
  });

  for (const [name, markup] of Object.entries({
    lines: '<d3-line points="-4 0 0, 4 0 0" width="10px" color="red"></d3-line>',
    'translucent lines': '<d3-line points="-4 0 0, 4 0 0" width="10px" color="red" opacity="0.999"></d3-line>',
    billboards: [-2, 2].map((x) => `<d3-billboard position="${x} 0 0" color="red"></d3-billboard>`).join(''),
    text: [-2, 2].map((x) => `<d3-text position="${x} 0 0" background="red" color="red">a</d3-text>`).join(''),
    decals: '<d3-decal rotation="90 0 0" size="8 2" fill="red"></d3-decal>',
    instances: '<d3-instances positions="-2 0 0, 2 0 0"><d3-box unlit color="red"></d3-box></d3-instances>',
  })) {
    it(`cuts ${name}`, async () => {
      const scene = await mount(`${FRONT}<d3-box unlit size="10 10 1" position="0 0 -2"></d3-box>
        <d3-group clip="1 0 0 0">${markup}</d3-group>`);
      const pixels = await pixelsOf(scene);
      expectColor(pixels.at(30, 50), [255, 0, 0]);
      expectColor(pixels.at(70, 50), [255, 255, 255]);
      expect([30, 70].map((x) => scene.lastChild.contains(scene.pick(x, 50).element))).to.deep.equal([true, false]);
    });
  }
});
