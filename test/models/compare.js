// The page's side of check.mjs.
import 'd3-scene-elements';
import { environmentUrl } from './environment.js';
import { reference } from './reference.js';
import { tilesetReference } from './tilesets.js';

const FOV = 30;
const SIZE = 256;
/** Colours are compared over it, since three.js has a stand-in of its own for the page behind glass. */
const BACKGROUND = '#9aa5b4';
const TOWARDS_EYE = [0.36, 0.33, 0.87];

const [scene, model] = ['d3-scene', 'd3-model'].map((tag) => document.querySelector(tag));
scene.style.cssText = `width: ${SIZE}px; height: ${SIZE}px`;
scene.environment = environmentUrl;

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

const diagonalOf = ({ min, max }) => Math.hypot(...max.map((value, axis) => value - min[axis]));

/** A camera that looks at the middle of some bounds, from this many diagonals away. */
function viewOf(bounds, diagonals) {
  const target = bounds.max.map((value, axis) => (value + bounds.min[axis]) / 2);
  const position = target.map((value, axis) => value + diagonals * diagonalOf(bounds) * TOWARDS_EYE[axis]);
  return { fov: FOV, target, position };
}

function boundsError(ours, theirs) {
  const errors = ['min', 'max'].flatMap((side) => theirs[side].map((value, axis) => Math.abs(value - ours?.[side][axis])));
  return Math.max(...errors) / diagonalOf(theirs);
}

function show(canvases, name) {
  const figure = document.getElementById('sheet').appendChild(document.createElement('figure'));
  figure.append(...canvases, Object.assign(document.createElement('figcaption'), { textContent: name }));
}

/** Only glTF says exactly how a material looks, so only its colours are compared. */
export async function compare({ url, name, shown }) {
  const isGltf = /\.gl(b|tf)$/i.test(url);
  const shaded = isGltf || shown;
  scene.background = null;
  Object.assign(model, { hidden: true, animation: null, pointSize: '2px', src: url });
  const [theirs] = await Promise.all([reference(url, shaded), scene.whenRendered()]);
  const view = viewOf(theirs, 1.8);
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
  if (shown) show(canvases, name);
  return {
    bounds: boundsError(ours, theirs),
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

/** A tileset, or a COPC file, through <d3-tiles>: from far enough to see it all, and from near enough to refine it. */
export async function compareTiles({ url, name, shown, isInGeo }) {
  const isCloud = /\.laz$/i.test(url);
  const theirs = await (isCloud ? reference(url, shown) : tilesetReference(url, shown, isInGeo));
  // A cloud's middle goes to x = z = 0, and its lowest point to y = 0.
  const offset = theirs.min.map((low, axis) => (!isCloud ? 0 : axis === 1 ? low : (low + theirs.max[axis]) / 2));
  const moved = (point) => point.map((value, axis) => value - offset[axis]);
  const bounds = { min: moved(theirs.min), max: moved(theirs.max) };

  const tiles = Object.assign(document.createElement('d3-tiles'), { pointSize: '2px', src: url });
  const holder = isInGeo ? Object.assign(document.createElement('d3-geo'), { origin: theirs.origin }) : tiles;
  if (isInGeo) holder.append(tiles);
  model.hidden = true;
  model.after(holder);
  scene.background = null;
  try {
    let silhouette = 0;
    for (const diagonals of [1.8, 0.6]) {
      const view = viewOf(theirs, diagonals);
      Object.assign(scene.camera, viewOf(bounds, diagonals));
      const [blob] = await Promise.all([scene.toBlob(), theirs.load?.(view, SIZE)]);
      const cutouts = [copyOf(await createImageBitmap(blob)), copyOf(theirs.draw(view, SIZE, null))];
      silhouette = Math.max(silhouette, mismatch(cutouts));
      if (shown) show(cutouts, name);
    }
    return { bounds: boundsError(tiles.getBounds(), bounds), counts: 0, solids: 0, silhouette, colors: null };
  } finally {
    holder.remove();
    theirs.dispose?.();
  }
}
