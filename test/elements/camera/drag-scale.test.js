import { expect } from 'chai';
import { afterTest, frameUntil, nextFrame, spy } from '../../support/browser.js';
import { mouse, pointIn } from '../../support/input.js';
import { mount } from '../../support/scene.js';
import { DragScale } from '../../../elements/scene/drag-scale.js';

/** Has the GPU seem to take `msNow()` for each frame, by a clock that only such waits advance. */
function fakeQueue(msNow) {
  let clock = 0;
  performance.now = () => clock;
  afterTest(fakeQueue, () => delete performance.now);
  return { onSubmittedWorkDone: async () => void (clock += msNow()) };
}

/** The scale of each frame of a drag. */
async function scalesOf(msAt, { pixels = 1e6, sharp = () => false } = {}) {
  const dragScale = new DragScale();
  const scales = [];
  const queue = fakeQueue(() => msAt(scales.at(-1), scales.length));
  for (let frame = 0; frame < 12; frame++) {
    dragScale.moved = true;
    scales.push(dragScale.next(frame * 500, sharp(frame)));
    await dragScale.watch(queue, pixels * scales.at(-1) ** 2);
  }
  return scales.map((scale) => Math.round(scale * 10)).join(' ');
}

describe('the resolution during a drag', () => {
  const SHARP = '10 10 10 10 10 10 10 10 10 10 10 10';

  it('falls by steps until frames keep up', async () => {
    expect(await scalesOf((scale) => 80 * scale ** 2)).to.equal('10 10 10 7 7 7 7 7 7 7 7 7');
    expect(await scalesOf((scale) => 900 * scale ** 2)).to.equal('10 10 10 7 7 7 5 5 5 5 5 5');
  });

  it('goes back if that does not help', async () => {
    expect(await scalesOf(() => 80)).to.equal('10 10 10 7 7 7 10 10 10 10 10 10');
  });

  it('stays for a hiccup, on a small canvas, and while the page waits for frames', async () => {
    expect(await scalesOf((_, frame) => (frame % 3 ? 500 : 10))).to.equal(SHARP);
    expect(await scalesOf(() => 500, { pixels: 150_000 })).to.equal(SHARP);
    expect(await scalesOf(() => 500, { sharp: (frame) => frame % 3 === 0 })).to.equal(SHARP);
  });

  it('is sharp again at rest and for whoever waits, and draws no text again', async () => {
    const scene = await mount('<d3-box></d3-box><d3-text position="0 1 0">Box</d3-text>', { width: 560, height: 400 });
    const { canvas } = scene.sceneView;
    const { queue } = scene.frameLoop.renderer.gpu.device;
    const wait = queue.onSubmittedWorkDone.bind(queue);
    queue.onSubmittedWorkDone = () => wait().then(() => new Promise((resolve) => setTimeout(resolve, 60)));
    afterTest(queue, () => delete queue.onSubmittedWorkDone);
    let written = 0;
    spy(OffscreenCanvasRenderingContext2D.prototype, 'fillText', () => written++);

    // The width is read as the frame is drawn, since a slow machine may be at rest again a moment later.
    let [x, onLowered] = [100];
    scene.addEventListener('d3-render', () => canvas.width < 560 && onLowered?.());
    async function dragUntilLowered(act) {
      let result;
      onLowered = () => (result ??= [act()]);
      while (!result) await mouse.move(pointIn(scene, 100 + (++x % 50) * 2, 50)).then(nextFrame);
      return result[0];
    }
    await mouse.move(pointIn(scene, 80, 50));
    await mouse.down();
    expect(await dragUntilLowered(() => scene.pick(280, 230).element.localName)).to.equal('d3-box');
    await frameUntil(() => canvas.width === 560);
    expect(await dragUntilLowered(() => scene.whenRendered().then(() => canvas.width))).to.equal(560);
    expect(written).to.equal(0);
  });
});
