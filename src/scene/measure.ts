// How much room rows take: in the world, and in a view.
import { frustumPlanes, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, transformTransposed } from '../math/affine.js';
import { BOX, boxInPlanes, isEmptyBox, reachOfBounds, reachOfBox, reachOfPoints } from '../math/boxes.js';
import type { Bounds, Reach, Vec3 } from '../math/types.js';
import type { Store } from './store.js';

export const greatestScale = (m: Float64Array, at = 0): number =>
  Math.sqrt(
    Math.max(
      m[at] ** 2 + m[at + 1] ** 2 + m[at + 2] ** 2,
      m[at + 3] ** 2 + m[at + 4] ** 2 + m[at + 5] ** 2,
      m[at + 6] ** 2 + m[at + 7] ** 2 + m[at + 8] ** 2,
    ),
  );

/** Writes the world box of transformed bounds. */
export function measureBox(out: Float64Array, at: number, m: Float64Array, { min, max }: Bounds, radius = 0): void {
  const x = (min[0] + max[0]) / 2, y = (min[1] + max[1]) / 2, z = (min[2] + max[2]) / 2;
  const halfX = max[0] - x, halfY = max[1] - y, halfZ = max[2] - z;
  const spill = radius && radius * greatestScale(m);
  for (let axis = 0; axis < 3; axis++) {
    const centre = m[axis] * x + m[axis + 3] * y + m[axis + 6] * z + m[axis + 9];
    const half = Math.abs(m[axis]) * halfX + Math.abs(m[axis + 3]) * halfY + Math.abs(m[axis + 6]) * halfZ + spill;
    out[at + axis] = centre - half;
    out[at + axis + 3] = centre + half;
  }
}

/** Decals count only `withPaint`: they lie on other rows, and so add nothing to a whole scene. */
export function reachOf(store: Store, subtree: readonly number[], withPaint = false): Reach {
  const rows = subtree.filter((row) => !isEmptyBox(store.boxes, row * BOX));
  const m = new Float64Array(AFFINE);
  const decals = withPaint ? subtree.filter((row) => store.shown(row)?.paintedPoints) : [];
  const painted = decals.flatMap((row) => [...store.content[row]!.paintedPoints!(store, row, decals.length > 16 ? 1 : 8)].flat());
  return (x, y, z) => {
    const { boxes } = store;
    let most = reachOfPoints(painted, x, y, z);
    const measure = (row: number): void => {
      const content = store.content[row]!;
      const inward = transformTransposed(store.contentMatrix(row, m), 0, [x, y, z]);
      const own = content.reach?.(...inward) ?? reachOfBounds(content.bounds!, ...inward);
      const spill = content.radius ? content.radius * greatestScale(m) * Math.hypot(x, y, z) : 0;
      most = Math.max(most, own + spill + x * m[9] + y * m[10] + z * m[11]);
    };
    // Starting with the most promising row lets boxes rule out nearly all the others.
    let first = -1;
    let promise = -Infinity;
    for (const row of rows) {
      const reach = reachOfBox(boxes, row * BOX, x, y, z);
      if (reach > promise) {
        promise = reach;
        first = row;
      }
    }
    if (first >= 0) measure(first);
    for (const row of rows) if (row !== first && reachOfBox(boxes, row * BOX, x, y, z) > most) measure(row);
    return most;
  };
}

/** The bounds of a reach along the world's axes, or along those of the space that `inverse` leads into. */
export function boundsOfReach(reach: Reach, inverse: ArrayLike<number>): Bounds | null {
  const side = (sign: number): Vec3 =>
    [0, 1, 2].map(
      (axis) => sign * reach(sign * inverse[axis], sign * inverse[axis + 3], sign * inverse[axis + 6]) + inverse[axis + 9],
    ) as unknown as Vec3;
  const max = side(1);
  return max[0] === -Infinity ? null : { min: side(-1), max };
}

/** A test of whether a row's own content may be in the view. */
export function viewTest(store: Store, view: View): (row: number) => boolean {
  const planes = frustumPlanes(view);
  const [x, y, z] = view.forward;
  const eyeDepth = x * view.eye[0] + y * view.eye[1] + z * view.eye[2];
  return (row) => {
    const painted = store.shown(row)?.paintedBox?.(store, row);
    const boxes = painted ?? store.boxes;
    const at = painted ? 0 : row * BOX;
    if (isEmptyBox(boxes, at)) return false;
    const padding = store.content[row]?.padding;
    const margin = padding ? padding * worldPerPixel(view, Math.max(reachOfBox(boxes, at, x, y, z) - eyeDepth, 0)) : 0;
    return boxInPlanes(boxes, at, planes, view.eye, margin);
  };
}
