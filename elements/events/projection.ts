// Maps between client coordinates and a canvas, under any CSS transform. Each is a homography of the plane, fixed by four corners.
import type { Vec2 } from '../../src/math/types.js';

/** Clockwise from the top left, before the transform. */
export const CORNERS = ['left: 0; top: 0', 'left: 100%; top: 0', 'left: 100%; top: 100%', 'left: 0; top: 100%'];

/** Measured from the first corner: x = (a u + b v) / w and y = (d u + e v) / w, where w = g u + h v + 1. */
function homography([first, ...others]: readonly DOMRect[]): number[] {
  const [[x1, y1], [x2, y2], [x3, y3]] = others.map(({ x, y }) => [x - first.x, y - first.y]);
  const [sumX, sumY] = [x2 - x1 - x3, y2 - y1 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sumX * (y3 - y2) - (x3 - x2) * sumY) / determinant;
  const h = ((x1 - x2) * sumY - sumX * (y1 - y2)) / determinant;
  return [x1 + g * x1, x3 + h * x3, y1 + g * y1, y3 + h * y3, g, h];
}

/** From a point of the unit square. */
export function toClient(corners: readonly DOMRect[], [u, v]: Vec2): Vec2 {
  const [a, b, d, e, g, h] = homography(corners);
  const w = g * u + h * v + 1;
  return [corners[0].x + ((a * u + b * v) / w || 0), corners[0].y + ((d * u + e * v) / w || 0)];
}

/** To a point of the unit square; its corner if the canvas has no area. */
export function fromClient(corners: readonly DOMRect[], [clientX, clientY]: Vec2): Vec2 {
  const [a, b, d, e, g, h] = homography(corners);
  const [x, y] = [clientX - corners[0].x, clientY - corners[0].y];
  const determinant = (a - g * x) * (e - h * y) - (b - h * x) * (d - g * y);
  return [(x * (e - h * y) - (b - h * x) * y) / determinant || 0, ((a - g * x) * y - x * (d - g * y)) / determinant || 0];
}
