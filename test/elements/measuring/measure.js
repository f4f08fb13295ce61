import { expect } from 'chai';
import { outlinesOf } from '../../../src/snapping/meshes.js';
import { frameUntil } from '../../support/browser.js';
import { keyboard, mouse, pointIn, touch } from '../../support/input.js';
import { binaryStl } from '../../support/models.js';
import { drilledPlate } from '../../support/plates.js';
import { expectNear, mount } from '../../support/scene.js';
import { figuresOf } from './dimension.js';

const CAMERA = '<d3-camera position="1 5 3" target="0 0 0"></d3-camera>';
const [A, B, C] = [
  [-1, 0.4, 1],
  [1, 0.4, 1],
  [1, 0.4, -1],
];

async function measuring(attributes = '') {
  const scene = await mount(`${CAMERA}<d3-mesh scale="2"></d3-mesh><d3-measure ${attributes}></d3-measure>`, {
    width: 200,
    height: 200,
  });
  Object.assign(scene.querySelector('d3-mesh'), drilledPlate());
  const results = [];
  scene.addEventListener('d3-measure', ({ detail }) => results.push(detail));
  const near = (point) => {
    const { x, y } = scene.camera.project(point);
    return pointIn(scene, x + 3, y - 2);
  };
  const figures = () => scene.whenRendered().then(() => figuresOf(scene).map(({ text }) => text));
  return { scene, measure: scene.lastChild, results, near, figures };
}

describe('<d3-measure>', () => {
  it('previews and measures a distance, and adds nothing to the page', async () => {
    const { scene, results, near, figures } = await measuring('unit="mm" factor="1000"');
    const markup = document.body.innerHTML;
    let clicks = 0;
    scene.addEventListener('click', () => clicks++);
    await mouse.click(near(A), { clickCount: 2 });
    await mouse.move(near(B));
    expect([await figures(), results]).to.deep.equal([['2000 mm'], []]);
    await mouse.click(near(B));
    expect(results).to.have.length(1);
    expectNear([results[0].value, ...results[0].from, ...results[0].to], [2000, ...A, ...B], 1e-6);
    expect([results[0].via, clicks, await figures(), document.body.innerHTML]).to.deep.equal([null, 0, ['2000 mm'], markup]);
  });

  it('measures angles and diameters, which become dimensions', async () => {
    const { scene, measure, results, near, figures } = await measuring('mode="angle"');
    scene.addEventListener('d3-measure', (event) => {
      const { from, to, via } = event.detail;
      scene.append(Object.assign(document.createElement('d3-dimension'), { from, to, via }));
      event.preventDefault();
    });
    for (const point of [A, B, C]) await mouse.click(near(point));
    expectNear(results[0].via, B, 1e-6);
    measure.mode = 'diameter';
    for (const point of [A, [0, 0.4, 0], [0.6, 0.4, 0]]) await mouse.click(near(point));
    scene.insertAdjacentHTML('beforeend', '<d3-sphere position="0 1 0" size="0.7"></d3-sphere>');
    await mouse.click(near([0, 1, 0]));
    expectNear(
      results.map(({ value }) => value),
      [90, 1.2, 1.2, 0.7],
      1e-6,
    );
    expectNear(
      [...scene.querySelectorAll('d3-dimension')].map(({ value }) => value),
      [90, 1.2, 1.2, 0.7],
      1e-6,
    );
    expect(await figures()).to.deep.equal(['90°', '1.2', '1.2', '0.7']);
  });

  it('gives angles in degrees, whatever the unit of its lengths', async () => {
    const { results, near, figures } = await measuring('mode="angle" unit="mm" factor="1000"');
    for (const point of [A, B, C]) await mouse.click(near(point));
    expectNear(results[0].value, 90, 1e-6);
    expect(await figures()).to.deep.equal(['90°']);
  });

  it('prepares to snap to a model that loads later', async () => {
    const { scene } = await measuring();
    const model = scene.appendChild(document.createElement('d3-model'));
    model.src = new File([binaryStl(drilledPlate())], 'plate.stl');
    await new Promise((resolve) => scene.addEventListener('d3-load', resolve));
    const meshes = scene.sceneHost.flush().content.filter((content) => content?.triangles);
    expect(meshes).to.have.length(2);
    await frameUntil(() => meshes.every((mesh) => outlinesOf(mesh).creases));
  });

  it('starts afresh after Escape or being hidden, and leaves drags to the camera', async () => {
    const { scene, measure, results, near } = await measuring();
    await mouse.click(near(C));
    await keyboard.press('Escape');
    await mouse.click(near(B));
    measure.hidden = true;
    await mouse.click(near(C));
    measure.hidden = false;
    await mouse.click(near(A));
    const before = scene.camera.view;
    await mouse.drag(near(B), pointIn(scene, 130, 140));
    expect(scene.camera.view).to.not.deep.equal(before);
    expect(results).to.deep.equal([]);
    await scene.camera.reset({ duration: 0 });
    await mouse.click(near(C));
    expectNear([...results[0].from, ...results[0].to], [...A, ...C], 1e-6);
  });

  it('measures across a <d3-view> and its scene', async () => {
    const { scene, results, near } = await measuring();
    scene.id = 'measured';
    scene.insertAdjacentHTML('beforeend', '<d3-camera id="side" position="5 1 -1" target="0 0 0"></d3-camera>');
    scene.insertAdjacentHTML('afterend', '<d3-view for="measured" camera="side" style="width:150px;height:150px"></d3-view>');
    const view = scene.nextSibling;
    await view.whenRendered();
    await mouse.click(near(A));
    const { x, y } = scene.lastChild.project(C);
    await mouse.click(pointIn(view, x - 3, y + 2));
    expectNear([...results[0].from, ...results[0].to], [...A, ...C], 1e-6);
  });

  it('works by touch and by keyboard', async () => {
    const { scene, measure, results, near } = await measuring();
    for (const point of [A, B]) {
      await touch.start(near(point));
      await touch.end();
    }
    await scene.whenRendered();
    expectNear(results[0].value, 2, 1e-6);
    measure.mode = 'diameter';
    scene.focus();
    for (const key of ['Enter', 'ArrowUp', 'Enter']) await keyboard.press(key);
    expectNear(results[1].value, 1.2, 1e-6);
    expect(scene.shadowRoot.querySelector('output').textContent).to.equal('Ø1.2');
  });
});
