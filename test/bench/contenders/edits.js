// Stages for timing edits. Their view is small and narrow, so that nearly all the cost is the main thread's.
import { nextFrame } from './common.js';
import { d3Stage } from './d3.js';
import { defineEmpty } from './empty.js';

export const [NARROW_FOV, SIDE] = [2, 64];

export const PICTURES = ['tomato', 'teal', 'gold', 'navy'];

export function pictureOf(color) {
  const canvas = Object.assign(document.createElement('canvas'), { id: color, width: 16, height: 16, hidden: true });
  Object.assign(canvas.getContext('2d'), { fillStyle: color }).fillRect(0, 0, 16, 16);
  return document.body.appendChild(canvas);
}

export function childrenOf(parent) {
  const children = [];
  for (let child = parent.firstElementChild; child; child = child.nextElementSibling) children.push(child);
  return children;
}

/** The contenders `d3` and `empty`, both with the steps of `create({ root, scene }, race)`. `sample` has every tag and attribute. */
export const besideEmpty = (sample, create) => ({
  async d3(race) {
    PICTURES.forEach(pictureOf);
    race.stage.style.width = race.stage.style.height = `${SIDE}px`;
    const { scene, root, draw } = await d3Stage(race);
    scene.camera.fov = NARROW_FOV;
    return { draw, ...(await create({ root, scene }, race)) };
  },
  async empty(race) {
    defineEmpty(race.stage, sample);
    return { draw: nextFrame, ...(await create({ root: race.stage }, race)) };
  },
});
