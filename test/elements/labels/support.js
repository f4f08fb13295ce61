import { canvasOf, fixture } from '../../support/scene.js';

/** The left, top, right and bottom of the pixels that pass a test; by default, of those more than half opaque. */
export function boxOf(pixels, test = (rgba) => rgba[3] > 127) {
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let y = 0; y < pixels.height; y++) {
    for (let x = 0; x < pixels.width; x++) {
      if (test(pixels.at(x, y)))
        box.splice(0, 4, Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), Math.max(box[3], y + 1));
    }
  }
  return box;
}

export const isRed = ([r, g, b, a]) => a > 127 && r > 200 && g < 60 && b < 60;

/** Puts `canvasOf(rows, scale)` in the page, for `src="#id"`. */
export const imageNamed = (id, rows, scale) => fixture().appendChild(Object.assign(canvasOf(rows, scale), { id, hidden: true }));

export const cameraAt = (position, more = '') => `<d3-camera position="${position}" target="0 0 0" ${more}></d3-camera>`;
