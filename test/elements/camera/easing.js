import { expect } from 'chai';
import { cdp } from '../../support/browser.js';
import { pointIn } from '../../support/input.js';
import { expectNear } from '../../support/scene.js';
import { open, pixelOf, settled } from './support.js';

describe('easing', () => {
  it('the wheel eases to its exact step, then the scene goes idle; a command ends it early', async () => {
    const { scene, camera } = await open('wheel="always"', undefined, '');
    const [clientX, clientY] = pointIn(scene);
    const roll = () =>
      scene.sceneHost.canvas.dispatchEvent(new WheelEvent('wheel', { clientX, clientY, deltaY: 3, deltaMode: 1 }));
    const end = 10 * Math.exp(0.198);
    roll();
    expect(camera.position[2]).to.be.within(10.1, end - 1);
    await settled(scene);
    expectNear(camera.position, [0, 0, end]);
    roll();
    camera.reset();
    await settled(scene);
    expectNear(camera.position, [0, 0, 10]);
  });

  it('an orbit coasts on after a flick but not after a pause, and a pan never does', async () => {
    const { scene, camera, at } = await open();
    // The events carry their own times, so the outcome does not hang on the machine's speed.
    const coastOf = async (button, pause) => {
      const send = (type, x, ms) =>
        cdp('Input.dispatchMouseEvent', { type, button, x: at([x, 50])[0], y: at([x, 50])[1], timestamp: (start + ms) / 1000 });
      const start = Date.now();
      camera.reset();
      await send('mousePressed', 100, 0);
      await send('mouseMoved', 90, 16);
      await send('mouseMoved', 80, 32);
      const [x] = camera.position;
      await send('mouseReleased', 80, 32 + pause);
      await settled(scene);
      return camera.position[0] - x;
    };
    expect(await coastOf('left', 8)).to.be.above(0.5);
    expect([await coastOf('left', 300), await coastOf('right', 8)]).to.deep.equal([0, 0]);
  });

  it('a drag interrupts an animation', async () => {
    const { camera, drag } = await open();
    const flight = camera.dolly(2, { duration: 1e9 });
    await drag([10, 10], [30, 10], { buttons: ['right'] });
    await flight;
    expectNear(pixelOf(camera, [0, 0, 0]), [120, 50], 1e-4);
  });
});
