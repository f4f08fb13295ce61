import { nextFrame } from '../../support/browser.js';

export function pixelOf(camera, point) {
  const { x, y } = camera.project(point);
  return [x, y];
}

export async function frameUntil(holds) {
  while (!holds()) await nextFrame();
}

/** Waits until the scene has stopped drawing. */
export async function settled(scene) {
  for (let frames; frames !== scene.stats.frames; await scene.whenRendered()) frames = scene.stats.frames;
}
