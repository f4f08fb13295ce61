// The page's side of check.mjs.
import 'd3-scene-elements';
import { environmentUrl } from './environment.js';
import { reference } from './reference.js';

const FOV = 30;
const SIZE = 256;
/** Colours are compared over it, since three.js has a stand-in of its own for the page behind glass. */
const BACKGROUND = '#9aa5b4';
const TOWARDS_EYE = [0.36, 0.33, 0.87];

function copyOf(image) {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  canvas.getContext('2d', { willReadFrequently: true }).drawImage(image, 0, 0);
  return canvas;
}

const dataOf = (canvas) => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;

/** The mean difference of red, green and blue, over the pixels that either cut-out covers. */
function colorError(canvases, cutouts) {
  const [ours, theirs, ...covers] = [...canvases, ...cutouts].map(dataOf);
  let [sum, count] = [0, 0];
  for (let at = 0; at < ours.length; at += 4) {
    if (covers.every((cover) => cover[at + 3] < 128)) continue;
    for (let part = at; part < at + 3; part++, count++) sum += Math.abs(ours[part] - theirs[part]);
  }
  return sum / count;
}

/** The share of covered pixels that have nothing within a pixel of them in the other picture. */
function mismatch(canvases) {
  const pictures = canvases.map(dataOf);
  const around = [-SIZE, 0, SIZE].flatMap((row) => [row - 1, row, row + 1]);
  let [covered, alone] = [0, 0];
  pictures.forEach((picture, index) => {
    for (let pixel = 0; pixel < SIZE * SIZE; pixel++) {
      if (picture[pixel * 4 + 3] < 128) continue;
      covered++;
      if (!around.some((step) => pictures[1 - index][(pixel + step) * 4 + 3] > 0)) alone++;
    }
  });
  return covered ? alone / covered : 1;
}

/** Its triangles and points. */
const countOf = ({ controller }) =>
  controller.asset.nodes
    .flatMap((node) => node.submeshes)
    .reduce((sum, { content }) => sum + (content.triangles ?? content.positions.length), 0);

/** Only glTF says exactly how a material looks, so only its colours are compared. */
export async function compare({ url, name, shown }) {
  const isGltf = /\.gl(b|tf)$/i.test(url);
  const shaded = isGltf || shown;
  const [scene, model] = ['d3-scene', 'd3-model'].map((tag) => document.querySelector(tag));
  scene.style.cssText = `width: ${SIZE}px; height: ${SIZE}px`;
  Object.assign(scene, { environment: environmentUrl, background: null });
  Object.assign(model, { hidden: true, animation: null, pointSize: '2px', src: url });
  const [theirs] = await Promise.all([reference(url, shaded), scene.whenRendered()]);
  const diagonal = Math.hypot(...theirs.max.map((value, axis) => value - theirs.min[axis]));
  const target = theirs.max.map((value, axis) => (value + theirs.min[axis]) / 2);
  const view = { fov: FOV, target, position: target.map((value, axis) => value + 1.8 * diagonal * TOWARDS_EYE[axis]) };
  Object.assign(scene.camera, view);
  Object.assign(model, { hidden: false, animation: theirs.clip ? model.animations[0] : null });
  model.currentTime = theirs.clip?.time ?? 0;

  const ours = model.getBounds();
  const drawBoth = async (background) => {
    scene.background = background;
    const blob = scene.toBlob();
    const theirCopy = copyOf(theirs.draw(view, SIZE, background));
    return [copyOf(await createImageBitmap(await blob)), theirCopy];
  };
  const cutouts = await drawBoth(null);
  const canvases = shaded && (await drawBoth(BACKGROUND));
  if (shown) {
    const figure = document.getElementById('sheet').appendChild(document.createElement('figure'));
    figure.append(...canvases, Object.assign(document.createElement('figcaption'), { textContent: name }));
  }
  const errors = ['min', 'max'].flatMap((side) => theirs[side].map((value, axis) => Math.abs(value - ours?.[side][axis])));
  return {
    bounds: Math.max(...errors) / diagonal,
    counts: theirs.count === undefined ? 0 : Math.abs(countOf(model) - theirs.count),
    // How many triangles a curved face gets is a matter of settings, so STEP's solids are counted instead.
    solids:
      theirs.solids === undefined
        ? 0
        : Math.abs(model.controller.asset.nodes.filter((node) => node.submeshes.length).length - theirs.solids),
    silhouette: mismatch(cutouts),
    colors: isGltf ? colorError(canvases, cutouts) : null,
  };
}
