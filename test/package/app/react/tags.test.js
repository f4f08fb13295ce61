// Every tag under vitest, which fails on an uncaught error.
import 'd3-scene-elements';
import { expect, test } from 'vitest';
import markup from './every-kind.html?raw';

const pause = () => new Promise((resolve) => setTimeout(resolve, 50));

test('every tag can be added, changed, queried and removed', async () => {
  document.body.innerHTML = `<d3-scene highlight environment="sky.hdr" background="var(--sky)">
    <d3-camera position="0 0 15" target="0 0 0"></d3-camera><div>${markup}</div><p slot="overlay">Key</p></d3-scene>`;
  const scene = document.querySelector('d3-scene');
  const elements = [...scene.querySelector('div').children];
  await pause();
  for (const element of elements) Object.assign(element, { color: 'color-mix(in srgb, var(--hot), teal)', label: 'Pump' });
  await pause();
  expect(new Set(elements.map(({ color }) => color))).toEqual(new Set(['color-mix(in srgb, var(--hot), teal)']));
  const unmeasured = elements.filter((element) => !element.getBounds()).map(({ localName }) => localName);
  expect(unmeasured).toEqual([
    'd3-tiles',
    'd3-terrain',
    'd3-model',
    'd3-billboard',
    'd3-text',
    'd3-decal',
    'd3-legend',
    'd3-grid',
    'd3-dimension',
    'd3-light',
    'd3-group',
    'd3-geo',
  ]);

  const box = scene.querySelector('d3-box');
  const { x, y } = scene.camera.project(box.toWorld([0, 0, 0]));
  expect(scene.pick(x, y).element).toBe(box);
  expect(scene.pickRegion({ x: 0, y: 0, width: 300, height: 150 })).toContain(box);
  box.setAttribute('position', '0 20 0');
  expect(scene.pick({ origin: [0, 20, 9], direction: [0, 0, -1] }).point).toEqual([0, 20, 0.75]);
  scene.querySelector('div').hidden = true;
  expect(scene.pick({ origin: [0, 20, 9], direction: [0, 0, -1] })).toBe(null);

  await scene.camera.setView({ position: [1, 2, 30] }, { duration: 60_000 });
  expect(scene.camera.position).toEqual([1, 2, 30]);
  scene.querySelector('d3-particles').burst(5);
  await scene.whenRendered();
  await expect(scene.toBlob()).rejects.toThrow();
  scene.remove();
  await pause();
});

test('a bad value is still an error', async () => {
  document.body.innerHTML = '<d3-scene><d3-box></d3-box></d3-scene>';
  const error = new Promise((resolve) =>
    addEventListener('d3-error', (event) => resolve(event.preventDefault() ?? event.detail)),
  );
  document.querySelector('d3-box').position = 'left';
  expect((await error).message).toContain('position="left"');
});
