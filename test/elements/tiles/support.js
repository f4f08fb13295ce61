import { encode } from 'fast-png';
import { nextFrame } from '../../support/browser.js';
import { BLUE, GREEN, RED, WHITE } from '../../support/colors.js';
import { expectColor, fixture, pixelsOf, pixelsOfImage } from '../../support/scene.js';
import { serve } from '../../support/tiles/server.js';
import { box, floors, glb, tile, tileset } from '../../support/tiles/tilesets.js';

/** Looks down on a square of the ground, with north up. */
export const above = (side, x = 0, z = 0) => ({ height: side, position: [x, 500, z], target: [x, 0, z] });
export const look = (scene, ...view) => Object.assign(scene.camera, above(...view));

/** A scene of 100 pixels that looks down on `side` metres. It is not yet drawn. */
export function start(markup, side = 100, attributes = 'no-antialias') {
  const scene = fixture(`<d3-scene ${attributes} style="width:100px;height:100px">
    <d3-camera projection="orthographic" height="${side}" position="0 500 0" target="0 0 0" up="0 0 -1"></d3-camera>${markup}</d3-scene>`).firstChild;
  return { scene, tiles: scene.querySelector('d3-tiles'), geo: scene.querySelector('d3-geo') };
}

export const tilesTag = (site, attributes = '', file = 'tileset.json') =>
  `<d3-tiles src="${site.base}${file}" ${attributes}></d3-tiles>`;
export const mapTag = (site, attributes) => tilesTag(site, attributes, '{z}/{x}/{y}.png');
export const inGeo = (origin, markup) => `<d3-geo origin="${origin}">${markup}</d3-geo>`;

function pixelOver(scene, x, z) {
  const pixel = scene.camera.project([x, 0, z]);
  return [pixel.x, pixel.y];
}

export const hitOver = (scene, x, z) => scene.pick(...pixelOver(scene, x, z));
export const heightsOver = (scene, x, z) =>
  scene.pickAll({ origin: [x, 500, z], direction: [0, -1, 0] }).map(({ point }) => Math.round(point[1] * 100) / 100 + 0);

/** Each of `spots` is `[x, z, color]`, on the ground. */
export async function expectGround(scene, ...spots) {
  const pixels = await pixelsOf(scene);
  for (const [x, z, color] of spots) expectColor(pixels.at(...pixelOver(scene, x, z)), color, 1, `at ${x} ${z}`);
}

/** The next frame, with whatever tiles it has. */
export const pixelsNow = (scene) =>
  new Promise((resolve) => {
    scene.addEventListener('d3-render', () => resolve(pixelsOfImage(scene.sceneView.canvas)), { once: true });
    scene.requestFrame();
  });

/** A live list of what `read` gives after each frame. */
export function eachFrame(scene, read) {
  const values = [];
  scene.addEventListener('d3-render', () => values.push(read(pixelsOfImage(scene.sceneView.canvas))));
  return values;
}

export const holesIn = (pixels) => pixels.count(([, , , alpha]) => alpha < 255);
export const countOf = (pixels, color) => pixels.count((found) => found.every((part, at) => Math.abs(part - color[at]) <= 1));

/** Long enough for whatever is about to be asked for, or drawn. */
export async function someFrames() {
  for (let frame = 0; frame < 4; frame++) await nextFrame();
}

export const LEVELS = [RED, GREEN, BLUE, WHITE];

/**
 * Serves a quadtree 128 m across, whose tiles are `LEVEL-COLUMN-ROW.glb`, from the north-west. Each level has its own colour, and lies
 * half a metre below the last, so that a parent which stays is seen. Level 1 is due in a view of under 200 m, and level 2 under 100 m.
 */
export function servePyramid({ levels = 3, refine = 'REPLACE', meshOf = floors } = {}) {
  const files = {};
  const branch = (level, column, row) => {
    const side = 128 / 2 ** level;
    const area = [column, row, column + 1, row + 1].map((step) => step * side - 64);
    const name = `${level}-${column}-${row}.glb`;
    files[name] = glb(meshOf([...area, -level / 2]), LEVELS[level]);
    if (level === levels - 1) return tile(box(area), name);
    const children = [0, 1, 2, 3].map((at) => branch(level + 1, column * 2 + (at & 1), row * 2 + (at >> 1)));
    return tile(box(area), name, side / 4, { children });
  };
  files['tileset.json'] = tileset({ ...branch(0, 0, 0), refine });
  return serve(files);
}

/** A PNG whose texels are `colorAt(x, y)`. */
export function image(side, colorAt) {
  const data = new Uint8Array(side * side * 4);
  for (let at = 0; at < side * side; at++) data.set(colorAt(at % side, Math.floor(at / side)), at * 4);
  return encode({ width: side, height: side, data }, { zlib: { level: 1 } });
}

const plainImages = new Map();

export function plain(color, side = 64) {
  const key = `${color} ${side}`;
  if (!plainImages.has(key))
    plainImages.set(
      key,
      image(side, () => color),
    );
  return plainImages.get(key);
}

/** Serves `imageOf(z, x, y)` for every tile that the Earth has. */
export const serveMap = (imageOf) =>
  serve((path) => {
    const [z, x, y] = /^(\d+)\/(\d+)\/(\d+)\.png$/.exec(path)?.slice(1).map(Number) ?? [];
    return Math.max(x, y) < 2 ** z ? imageOf(z, x, y) : undefined;
  });
