// How large an error in a row's mesh looks. The culling shader works out the same for each row of a large batch.
import { worldPerPixel } from '../../src/camera/view.js';
import { Repeated } from '../../src/instances/repeated.js';
import { AFFINE } from '../../src/math/affine.js';
import { BOX, reachOfBox } from '../../src/math/boxes.js';
import type { Vec3 } from '../../src/math/types.js';
import { dot, UNIT } from '../../src/math/vectors.js';
import { planesCutting } from '../../src/scene/clip.js';
import { greatestScale } from '../../src/scene/measure.js';
import type { Store } from '../../src/scene/store.js';
import type { Frame } from '../frame.js';
import { CASTER_TEXELS } from '../surfaces/opaque.js';
import type { Viewport } from '../viewport.js';

const matrix = new Float64Array(AFFINE);

/** The length of a transform's longest axis among those that `axes` marks, after a scaling by `then`. */
function longestAxis(m: Float64Array, axes: Vec3, then = UNIT): number {
  let most = 0;
  for (let at = 0; at < 9; at += 3)
    if (axes[at / 3]) most = Math.max(most, (m[at] * then[0]) ** 2 + (m[at + 1] * then[1]) ** 2 + (m[at + 2] * then[2]) ** 2);
  return Math.sqrt(most);
}

/** From the row's mesh to the world; for copies, that of the largest. */
function worldScale(store: Store, row: number, errorAxes: Vec3): number {
  const content = store.content[row];
  store.contentMatrix(row, matrix);
  if (!(content instanceof Repeated)) return longestAxis(matrix, errorAxes);
  const range = content.copies.scaleRange;
  const largest = range?.max.map((most, axis) => Math.max(most, -range.min[axis])) as Vec3 | undefined;
  return greatestScale(matrix) * longestAxis(content.inner, errorAxes, largest);
}

/** The most pixels that a unit of a row's mesh spans, along `errorAxes`. Infinity if the row needs all its detail. */
export function pixelsPerUnit(store: Store, row: number, errorAxes: Vec3, { view, size }: Viewport): number {
  const { boxes } = store;
  const { eye, forward } = view;
  const at = row * BOX;
  // A cap is cut from the full mesh, and must meet the surface.
  const isCut =
    store.style[row].clip &&
    planesCutting(store, row, [0, 0, 0]).some(
      ([x, y, z, d]) => reachOfBox(boxes, at, x, y, z) > d && -reachOfBox(boxes, at, -x, -y, -z) < d,
    );
  const nearest = -reachOfBox(boxes, at, -forward[0], -forward[1], -forward[2]) - dot(eye, forward);
  if (isCut || nearest <= view.near) return Infinity;
  let [squared, depth] = [0, 0];
  for (let axis = 0; axis < 3; axis++) {
    const offset = (boxes[at + axis] + boxes[at + axis + 3]) / 2 - eye[axis];
    squared += offset ** 2;
    depth += offset * forward[axis];
  }
  // Perspective stretches what is off to the side.
  const stretch = view.orthographic ? 1 : Math.sqrt(squared) / depth;
  return (worldScale(store, row, errorAxes) * stretch * size[1]) / view.height / worldPerPixel(view, nearest);
}

/** The error that a frame allows in its own viewport, or in one that draws a shadow. */
export const pixelsOfError = (frame: Frame, viewport: Viewport): number =>
  frame.usedDetail * (viewport === frame.viewport ? 1 : CASTER_TEXELS);
