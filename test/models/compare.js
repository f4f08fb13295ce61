// The page's side of check.mjs.
import 'd3-scene-elements';
import { reference } from './reference.js';

const FOV = 30;
const TOWARDS_EYE = [0.36, 0.33, 0.87];

function copyOf(image, size) {
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  canvas.getContext('2d', { willReadFrequently: true }).drawImage(image, 0, 0);
  return canvas;
}

/** The share of covered pixels that have nothing within a pixel of them in the other picture. */
function mismatch(canvases, size) {
  const pictures = canvases.map((canvas) => canvas.getContext('2d').getImageData(0, 0, size, size).data);
  const around = [-size, 0, size].flatMap((row) => [row - 1, row, row + 1]);
  let [covered, alone] = [0, 0];
  pictures.forEach((picture, index) => {
    for (let pixel = 0; pixel < size * size; pixel++) {
      if (picture[pixel * 4 + 3] < 128) continue;
      covered++;
      if (!around.some((step) => pictures[1 - index][(pixel + step) * 4 + 3] > 0)) alone++;
    }
  });
  return covered ? alone / covered : 1;
}

export async function compare({ url, shaded }) {
  const [scene, model] = ['d3-scene', 'd3-model'].map((tag) => document.querySelector(tag));
  const size = shaded ? 256 : 160;
  scene.style.cssText = `width: ${size}px; height: ${size}px`;
  Object.assign(model, { hidden: true, animation: null, src: url });
  const [theirs] = await Promise.all([reference(url, shaded), scene.whenRendered()]);
  const diagonal = Math.hypot(...theirs.max.map((value, axis) => value - theirs.min[axis]));
  const target = theirs.max.map((value, axis) => (value + theirs.min[axis]) / 2);
  const view = { fov: FOV, target, position: target.map((value, axis) => value + 1.8 * diagonal * TOWARDS_EYE[axis]) };
  Object.assign(scene.camera, view);
  Object.assign(model, { hidden: false, animation: theirs.clip ? model.animations[0] : null });
  model.currentTime = theirs.clip?.time ?? 0;

  const ours = model.getBounds();
  const canvases = [copyOf(await createImageBitmap(await scene.toBlob()), size), copyOf(theirs.draw(view, size), size)];
  if (shaded) {
    const figure = document.getElementById('sheet').appendChild(document.createElement('figure'));
    figure.append(
      ...canvases,
      Object.assign(document.createElement('figcaption'), { textContent: decodeURIComponent(url.slice(8)) }),
    );
  }
  const errors = ['min', 'max'].flatMap((side) => theirs[side].map((value, axis) => Math.abs(value - ours?.[side][axis])));
  return { bounds: Math.max(...errors) / diagonal, silhouette: mismatch(canvases, size) };
}
