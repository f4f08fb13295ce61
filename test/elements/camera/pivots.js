// What an orbit goes round, and where a map opens.
import { expect } from 'chai';
import { keyboard, mouse } from '../../support/input.js';
import { expectNear, mount } from '../../support/scene.js';
import { open, pixelOf, settled, still } from './support.js';

/** A small thing far in front of the target. */
const DETAIL = '<d3-box position="0 0 6" size="0.6" unlit></d3-box>';

describe('pivots', () => {
  beforeEach(still);

  for (const lens of ['', 'projection="orthographic" height="8"']) {
    it(`turns about the grabbed point in cad ${lens}`, async () => {
      const { scene, camera, drag } = await open('controls="cad"', `position="0 0 10" ${lens}`);
      const { point } = scene.pick(115, 40);
      await drag([115, 40], [135, 55]);
      expect(camera.axes.forward[2]).to.be.above(-0.7);
      expectNear(pixelOf(camera, point), [115, 40], 1e-6);
    });
  }

  it('goes round the target until the user zooms, then round what is in the middle, and again round the target after a reset', async () => {
    const { scene, camera, at, drag } = await open('wheel="always"', 'position="0 0 10"', DETAIL);
    const expectTargetKept = async () => {
      await drag([20, 50], [40, 50]);
      expectNear(camera.target, [0, 0, 0], 1e-9);
      await camera.reset();
    };
    await expectTargetKept();
    for (const orbit of [() => drag([20, 50], [40, 60]), () => keyboard.press('ArrowLeft')]) {
      await mouse.wheel(at([100, 50]), -300);
      await settled(scene);
      const { point } = scene.pick(100, 50);
      await orbit();
      expect(camera.axes.forward[2]).to.be.above(-0.97);
      expectNear(pixelOf(camera, point), [100, 50], 1e-6);
      expectNear(camera.target, point, 1e-6);
      await camera.reset();
    }
    await expectTargetKept();
  });

  it('takes no ghost or cut-away part for a pivot, and looks round a hole', async () => {
    const content = `<d3-box position="0 0 8" ghost="0"></d3-box>
      <d3-group clip="0 0 1 0"><d3-box position="0 0 7"></d3-box></d3-group>
      <d3-box position="0.7 0 5" unlit></d3-box>`;
    const { camera, drag } = await open('', 'position="0 0 10"', content);
    await drag([20, 50], [20, 55], { buttons: ['right'] });
    await drag([20, 50], [40, 50]);
    expect(camera.target[2]).to.be.closeTo(5.5, 1e-6);
  });

  for (const [up, north] of [
    ['0 1 0', [0, 0, -1]],
    ['0 0 1', [0, 1, 0]],
  ]) {
    it(`opens a map north up and filling the view, with up ${up}`, async () => {
      const ground = `<d3-box unlit size="${up === '0 1 0' ? '20 0.1 10' : '20 10 0.1'}"></d3-box>`;
      const camera = up === '0 1 0' ? '' : `<d3-camera up="${up}"></d3-camera>`;
      const scene = await mount(camera + ground, { width: 200, height: 100, attributes: 'no-antialias controls="map"' });
      const [middle, ahead] = [[0, 0, 0], north].map((point) => pixelOf(scene.camera, point));
      expect(ahead[0]).to.be.closeTo(middle[0], 1e-6);
      expect(ahead[1]).to.be.below(middle[1]);
      const { width, height } = scene.lastChild.getBoundingClientRect();
      expect(Math.min(width / 200, height / 100)).to.be.above(0.89);
    });
  }
});
