// Values and gaps on instances.
import { expect } from 'chai';
import { interpolateTurbo } from 'd3-scale-chromatic';
import { bytesUploadedBy, countDifferent, expectColor, FRONT, mount, pixelsOf } from '../../support/scene.js';
import { bytesOf, TURBO } from './support.js';

const BOX = '<d3-box></d3-box>';
const mountSet = (lists, child = BOX) =>
  mount(`${FRONT}${TURBO}<d3-instances unlit colormap="#map" ${lists}>${child}</d3-instances>`);

describe('values on instances', () => {
  for (const child of ['<d3-box color="red"></d3-box>', '<d3-box opacity="0.8"></d3-box>', '<d3-billboard></d3-billboard>']) {
    it(`colour and are picked on each ${child}`, async () => {
      const values = [0, 1, 4].map((ms) => 1.8e12 + ms);
      const scene = await mountSet(`positions="-2 0 0, 0 0 0, 2 0 0" values="${values}"`, child);
      const expectPlaces = async (...places) => {
        const pixels = await pixelsOf(scene);
        places.forEach((t, at) => expectColor(pixels.at(30 + at * 20, 50), bytesOf(interpolateTurbo(t)).slice(0, 3), 2));
      };
      await expectPlaces(0, 0.25, 1);
      expect(scene.pick(50, 50)).to.include({ index: 1, value: values[1] });
      scene.querySelector('#map').domain = [values[2], values[0]];
      await expectPlaces(1, 0.75, 0);
      scene.lastChild.values = values.toReversed();
      await expectPlaces(0, 0.75, 1);
    });
  }

  it('send nothing again for a new domain, and only themselves when they change', async () => {
    const scene = await mountSet('');
    const [set, count] = [scene.lastChild, 70_000];
    set.positions = new Float32Array(count * 3).map((_, at) => (at < count * 3 - 3 ? 200 + at : 0));
    set.values = new Float32Array(count).map((_, at) => at);
    await scene.whenRendered();
    await scene.sceneHost.store.content[set.firstChild.storeRow].hierarchy.prepare();
    await pixelsOf(scene);
    expect(await bytesUploadedBy(scene, () => (scene.querySelector('#map').domain = [0, count * 2]))).to.be.at.most(32);
    expectColor((await pixelsOf(scene)).at(50, 50), bytesOf(interpolateTurbo(0.5)), 2);
    expect(await bytesUploadedBy(scene, () => (set.values = new Float32Array(count)))).to.be.closeTo(count * 4, 1000);
    expectColor((await pixelsOf(scene)).at(50, 50), bytesOf(interpolateTurbo(0)), 2);
  });

  it('leave out a copy that has a gap in any list, and shift no index', async () => {
    const places = 'positions="-2 0 0, 0 0 0, 2 0 0"';
    for (const [gapped, rest = ''] of [
      ['positions="NaN 0 0, 0 0 0, 2 0 0"'],
      ['positions="-2 null 0, 0 0 0, 2 0 0" values="1 1 2"', 'values="1 2"'],
      [`${places} scales="NaN 1 1"`],
      [`${places} values="NaN 1 2"`, 'values="1 2"'],
    ]) {
      const [scene, whole] = [await mountSet(gapped), await mountSet(`positions="0 0 0, 2 0 0" ${rest}`)];
      expect(countDifferent(await pixelsOf(scene), await pixelsOf(whole)), gapped).to.equal(0);
      expect(scene.lastChild.getBounds()).to.deep.equal(whole.lastChild.getBounds());
      expect([scene.pick(30, 50), scene.pick(70, 50).index]).to.deep.equal([null, 2]);
      if (gapped.includes('values="NaN')) {
        scene.querySelector('#map').unknown = 'magenta';
        expectColor((await pixelsOf(scene)).at(30, 50), [255, 0, 255, 255]);
      }
      for (const each of [scene, whole]) each.remove();
    }
  });
});
