import { expect } from 'chai';
import { defineFormat } from 'd3-scene-elements';
import { formats } from '../../elements/models/formats.js';
import { afterTest, frameUntil, spy } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../support/colors.js';
import { expectPixels, listen, show } from '../support/machine.js';
import { cubes, modelXml, threeMf } from '../support/prints.js';
import { las, laz } from '../support/scans.js';
import { bytesUploadedBy, collectErrors, expectColor, expectNear, FRONT, mount, pixelsOf } from '../support/scene.js';

const [EAST, NORTH] = [654_321, 5_432_109];
const HOME = `position="${-EAST} 0 ${NORTH}"`;
const [NEAR, FAR] = [
  [30, 30],
  [70, 70],
];

/** A wall 8 m square that faces the camera. Its left half is red and 2 m nearer than its right half, which is green. */
function wall(format = 3) {
  const at = (index) => {
    const [x, z] = [(index % 40) / 5 - 3.9, Math.floor(index / 40) / 5 - 3.9];
    const look = x < 0 ? { color: [255, 0, 0], intensity: 100, kind: 6 } : { color: [0, 255, 0], intensity: 900, kind: 2 };
    return { at: [EAST + x, NORTH + (x < 0 ? -2 : 0), z], ...look };
  };
  return new Blob([las({ length: 1600, at }, { format, offset: [EAST, NORTH, 0] })]);
}

describe('a laser scan', () => {
  it('is solid, in its own colours, and dark where it lies behind itself', async () => {
    const { scene, model } = await show(wall(), '', HOME);
    const pixels = await pixelsOf(scene);
    for (let y = 12; y < 88; y++) for (let x = 12; x < 48; x++) expectColor(pixels.at(x, y), RED);
    await expectPixels(scene, [FAR, GREEN], [[5, 50], CLEAR]);
    const darkest = (picture) => Math.min(...[49, 50, 51, 52].map((x) => picture.at(x, 50)).map(([red, green]) => red + green));
    expect(darkest(pixels)).to.be.below(160);
    expect(pixels.at(51, 50)[3]).to.equal(255);
    model.unlit = true;
    expect(darkest(await pixelsOf(scene))).to.be.above(250);
    expect(await model.propertiesOf(model.tree.name)).to.include({ points: 1600, hasColors: true });
  });

  it('is coloured through a colormap, with nothing read or sent again', async () => {
    const scene = await mount(`${FRONT}<d3-colormap id="map" colors="blue, red"></d3-colormap>
      <d3-model ${HOME} colormap="#map" color-by="intensity"></d3-model>`);
    const [colormap, model] = ['d3-colormap', 'd3-model'].map((tag) => scene.querySelector(tag));
    const loads = listen(model, 'd3-load');
    model.src = wall();
    await expectPixels(scene, [NEAR, BLUE], [FAR, RED]);
    expect(scene.pick(...FAR).value).to.equal(900);
    expect(await bytesUploadedBy(scene, () => (model.colorBy = 'classification'))).to.be.below(1600 * 4);
    await expectPixels(scene, [NEAR, RED], [FAR, BLUE]);
    expect(scene.pick(...FAR).value).to.equal(2);

    model.colorBy = 'height';
    const { value, point } = scene.pick(31, 31);
    expectNear([value, ...point], [1.9, -1.9, 1.9, 2], 1e-5);
    expectColor((await pixelsOf(scene)).at(31, 31), [...colormap.colorOf(value).match(/\d+/g).map(Number), 255], 8);
    expect([-3.9, 3.9].map((end) => colormap.colorOf(end))).to.deep.equal(['rgb(0, 0, 255)', 'rgb(255, 0, 0)']);
    model.colorBy = 'rgb';
    await expectPixels(scene, [NEAR, RED], [FAR, GREEN]);
    expect(loads).to.have.length(1);
  });

  it('shows its heights if it has no colours and is given none, and is cut', async () => {
    const { scene, model } = await show(wall(0), '', HOME);
    expectNear(scene.pick(31, 31).value, 1.9, 1e-5);
    model.color = 'blue';
    await expectPixels(scene, [NEAR, BLUE]);
    model.clip = '0 1 0 0';
    const [pixels, hits] = [await pixelsOf(scene), [NEAR, FAR].map((place) => !!scene.pick(...place))];
    expect([NEAR, FAR].map((place) => pixels.at(...place)[3] > 0)).to.deep.equal(hits);
    expect(hits[0]).not.to.equal(hits[1]);
  });

  it('is read in a worker, which a new src stops', async () => {
    const { scene, model } = await show(wall(), '', HOME);
    const [loads, errors] = [listen(model, 'd3-load'), collectErrors()];
    let stops = 0;
    spy(Worker.prototype, 'terminate', () => stops++);
    spy(Worker.prototype, 'postMessage', () => (model.src = null));
    model.src = wall();
    await frameUntil(() => stops);
    await expectPixels(scene, [NEAR, CLEAR]);
    expect([stops, loads.length, errors.length]).to.deep.equal([1, 0, 0]);
  });

  it('opens from LAZ, with progress, and says when that is cut short', async () => {
    const { scene, model } = await show(wall(), '', HOME);
    const [progress, errors] = [listen(model, 'd3-progress'), collectErrors()];
    const file = laz([{ at: [1, 2, 3] }, { at: [4, 5, 6] }], 7);
    model.src = new Blob([file]);
    expect(await model.propertiesOf('Points')).to.include({ points: 2, compressed: true });
    expect(progress.at(-1).detail.read).to.equal(1);
    model.src = new File([file.slice(0, -50)], 'site.laz');
    await scene.whenRendered();
    expect(errors.join()).to.match(/site.laz.*cut short/);
  });
});

describe("a format's cloud", () => {
  it('leaves out points that are NaN, and is coloured by height', async () => {
    const nodes = [{ points: { positions: Float64Array.of(NaN, 0, 0, -2, 2, 0, 0, NaN, 9, 2, -2, 0) } }];
    const format = { name: 'Toy', detect: (_, name) => name === 'a.toy', read: () => ({ nodes }) };
    defineFormat(format);
    afterTest(format, () => formats.splice(formats.indexOf(format), 1));
    const { scene, model } = await show(new File(['toy'], 'a.toy'), '', 'color-by="height" colormap="greys" point-size="8px"');
    expect(model.getBounds()).to.deep.include({ min: [-2, -2, 0], max: [2, 2, 0] });
    await expectPixels(scene, [NEAR, [0, 0, 0, 255]], [FAR, [255, 255, 255, 255]], [[50, 50], CLEAR]);
  });
});

describe('a 3MF', () => {
  it('draws mirrored parts in their colours, and a modifier only when it is asked for', async () => {
    const modifier = `<metadatagroup><metadata name="cura:infill_mesh">True</metadata></metadatagroup>${cubes([[2, -1, 0, 2]])}`;
    const resources = `<basematerials id="9"><base displaycolor="#FF0000"/><base displaycolor="#0000FF"/></basematerials>
      <object id="1" name="Würfel" pid="9" pindex="0">${cubes([[2, 1, 0, -1]])}</object><object id="2" pid="9" pindex="1">${modifier}</object>`;
    const build = '<item objectid="1"/><item objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/><item objectid="2"/>';
    const { scene, model } = await show(new Blob([threeMf(modelXml(resources, build))]), '', 'unlit');
    await expectPixels(scene, [[30, 50], RED], [[70, 50], RED], [[50, 20], CLEAR]);
    const { part, point } = scene.pick(30, 50);
    expect(part).to.equal('Würfel (2)');
    expectNear(point, [-2, 0, 0], 1e-5);
    expect(await model.propertiesOf('model')).to.deep.equal({ Title: 'A & B' });
    model.innerHTML = '<d3-part type="modifier"></d3-part>';
    await expectPixels(scene, [[50, 20], BLUE]);
  });
});
