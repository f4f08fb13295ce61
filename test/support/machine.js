// The small model that the tests of <d3-model> and <d3-part> share.
import { Gltf, SQUARE } from './models.js';
import { expectColor, FRONT, mount, pixelsOf } from './scene.js';

/** A red body at x = -2, which holds a green lid 2 above it; and an unnamed blue square at x = 2. Each is 2 units across. */
export function machine() {
  const gltf = new Gltf();
  const square = (color) =>
    gltf.mesh({ ...SQUARE, positions: SQUARE.positions.map((value) => value * 2) }, { material: gltf.unlit(color) });
  const lid = gltf.node({ name: 'lid', mesh: square([0, 1, 0, 1]), translation: [0, 2, 0] });
  gltf.node({ name: 'body', mesh: square([1, 0, 0, 1]), translation: [-2, 0, 0], children: [lid] });
  gltf.node({ mesh: square([0, 0, 1, 1]), translation: [2, 0, 0] });
  gltf.clip('lift', [lid, 'translation', [0, 2], [0, 2, 0, 0, 4, 0]]);
  gltf.clip('slide', [lid, 'translation', [0, 2], [0, 2, 0, 4, 2, 0], 'STEP']);
  return gltf;
}
export const [BODY, LID, OTHER] = [
  [30, 50],
  [30, 30],
  [70, 50],
];

export async function show(src, inside = '', attributes = '') {
  const scene = await mount(`${FRONT}<d3-model ${attributes}>${inside}</d3-model>`);
  const model = scene.querySelector('d3-model');
  model.src = src instanceof Gltf ? src.file() : src;
  await scene.whenRendered();
  return { scene, model, part: model.querySelector('d3-part') };
}

export async function expectPixels(scene, ...pairs) {
  const pixels = await pixelsOf(scene);
  for (const [place, color] of pairs) expectColor(pixels.at(...place), color, 1, `at ${place}`);
}

export function listen(target, type) {
  const events = [];
  target.addEventListener(type, (event) => events.push(event));
  return events;
}
