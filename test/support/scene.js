// Mounts scenes and reads what they draw.
import { expect } from 'chai';
import 'd3-scene-elements';
import { afterTest } from './browser.js';
import { expectNear } from './near.js';
import { pixelsOfImage } from './pixels.js';

export { expectNear, pixelsOfImage };

/** Looks along -Z from z = 50, with the origin in the middle and one unit to 10 pixels of a 100px scene. */
export const FRONT = '<d3-camera projection="orthographic" height="10" position="0 0 50" target="0 0 0"></d3-camera>';
/** The same from above: x runs right and z down, as in SVG. */
export const ABOVE = '<d3-camera projection="orthographic" height="10" position="0 50 0" target="0 0 0" up="0 0 -1"></d3-camera>';

/** Adds HTML to the page until the test ends, and returns its container. */
export function fixture(html = '') {
  const container = document.body.appendChild(document.createElement('div'));
  container.innerHTML = html;
  afterTest(container, () => container.remove());
  return container;
}

/** A drawn scene that holds `markup`. `attributes` is text for its tag. */
export async function mount(markup, { width = 100, height = 100, attributes = '' } = {}) {
  const scene = fixture(`<d3-scene ${attributes} style="width:${width}px;height:${height}px">${markup}</d3-scene>`).firstChild;
  await scene.whenRendered();
  return scene;
}

/** The canvas of a scene or a view, with every change so far. It draws one frame, and reads it before it is presented. */
export async function pixelsOf(scene) {
  await scene.whenRendered();
  let pixels;
  scene.addEventListener('d3-render', () => (pixels = pixelsOfImage(scene.shadowRoot.querySelector('canvas'))), { once: true });
  scene.requestFrame();
  await scene.whenRendered();
  return pixels;
}

/** The same, with the clock of its animations stopped at a time in seconds. */
export async function pixelsAt(scene, time) {
  const { frameLoop } = scene;
  const { request } = frameLoop;
  frameLoop.request = (...given) => ({ ...request.apply(frameLoop, given), time });
  try {
    return await pixelsOf(scene);
  } finally {
    delete frameLoop.request;
  }
}

/** Compares as many parts as `expected` has. */
export function expectColor(actual, expected, tolerance = 1, message = '') {
  expectNear([...actual].slice(0, expected.length), [...expected], tolerance, message);
}

/** How many pixels differ by more than `tolerance` in any part. */
export function countDifferent(a, b, tolerance = 1) {
  expect([a.width, a.height]).to.deep.equal([b.width, b.height]);
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2, 3].some((part) => Math.abs(a.data[at + part] - b.data[at + part]) > tolerance)) count++;
  }
  return count;
}

/** Of the pixels that either draws, the share in which a part differs by over a tenth of the range, over a white page. */
export function visibleShare(a, b) {
  let [drawn, different] = [0, 0];
  for (let at = 0; at < a.data.length; at += 4) {
    const shown = ({ data }, part) => 255 - ((255 - data[at + part]) * data[at + 3]) / 255;
    drawn += a.data[at + 3] + b.data[at + 3] > 0;
    different += [0, 1, 2].some((part) => Math.abs(shown(a, part) - shown(b, part)) > 25.5);
  }
  expect(drawn).to.be.above(a.width * 4);
  return different / drawn;
}

/** A live list of the messages of `d3-error` events until the test ends. They are cancelled, so not logged. */
export function collectErrors() {
  const messages = [];
  const listener = (event) => {
    event.preventDefault();
    messages.push(event.detail.message);
  };
  document.addEventListener('d3-error', listener);
  afterTest(listener, () => document.removeEventListener('d3-error', listener));
  return messages;
}

/** Bytes that a change sends to the GPU, less those of a frame in which nothing changes. */
export async function bytesUploadedBy(scene, change) {
  const measure = async (action) => {
    await scene.whenRendered();
    const { resources } = scene.frameLoop.renderer;
    const before = resources.uploaded;
    action();
    await scene.whenRendered();
    return resources.uploaded - before;
  };
  const idle = await measure(() => scene.requestFrame());
  return (await measure(change)) - idle;
}

/** A canvas with one pixel for each CSS colour in `rows`, magnified `scale` times. */
export function canvasOf(rows, scale = 8) {
  const canvas = Object.assign(document.createElement('canvas'), { width: rows[0].length * scale, height: rows.length * scale });
  const context = canvas.getContext('2d');
  rows.forEach((row, y) =>
    row.forEach((color, x) => {
      context.fillStyle = color;
      context.fillRect(x * scale, y * scale, scale, scale);
    }),
  );
  return canvas;
}
