import { emulateMedia } from '../../support/browser.js';
import { mouse, pointIn } from '../../support/input.js';
import { mount } from '../../support/scene.js';

export function pixelOf(camera, point) {
  const { x, y } = camera.project(point);
  return [x, y];
}

/** Waits until the scene has stopped drawing. */
export async function settled(scene) {
  for (let frames; frames !== scene.stats.frames; await scene.whenRendered()) frames = scene.stats.frames;
}

export const LENSES = [
  'fov="60"',
  'width="1.2" height="0.9" near="1"',
  'frustum="-0.4 0.8 -0.6 0.3" near="1"',
  'projection="orthographic" height="9"',
  'projection="orthographic" frustum="-4 8 -6 3"',
];

export const AHEAD = 'position="0 0 10"';

export async function cameraIn(attributes = AHEAD, content = '<d3-box unlit></d3-box>', options = { width: 120, height: 90 }) {
  const scene = await mount(`<d3-camera id="cam" ${attributes}></d3-camera>${content}`, options);
  return { scene, camera: scene.camera };
}

/** The box's front is at z = 2, nearer than the target. */
export const BOX = '<d3-box size="4" unlit></d3-box>';

export async function open(attributes = '', pose = 'position="0 0 10"', content = BOX) {
  const markup = `<d3-camera ${pose}></d3-camera>${content}`;
  const scene = await mount(markup, { width: 200, height: 100, attributes: `no-antialias ${attributes}` });
  const at = (pixel) => pointIn(scene, ...pixel);
  const drag = async (from, to, options) => {
    await mouse.drag(at(from), at(to), { steps: 2, ...options });
    await settled(scene);
  };
  return { scene, camera: scene.camera, at, drag, start: scene.camera.view };
}

/** Whether each of the browser's own events of a type was prevented in the end. The page hears only copies of them. */
export function watchDefault(scene, type) {
  const events = [];
  scene.input.listeners.add((event) => event.type === type && events.push(event));
  return () => events.map((event) => event.defaultPrevented);
}

export const still = () => emulateMedia({ 'prefers-reduced-motion': 'reduce' });
