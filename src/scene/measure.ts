// The bounding boxes of rows, their exact extent, and whether a view can see them.
import { frustumPlanes, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, IDENTITY, transformTransposed } from '../math/affine.js';
import { BOX, boxInPlanes, clearBox, growBox, isEmptyBox, reachOfBounds, reachOfBox, reachOfPoints } from '../math/boxes.js';
import type { Bounds, Reach, Vec3 } from '../math/types.js';
import { isProjector, type Projector } from './content.js';
import type { Store } from './store.js';

export const greatestScale = (m: Float64Array): number =>
  Math.sqrt(Math.max(m[0] ** 2 + m[1] ** 2 + m[2] ** 2, m[3] ** 2 + m[4] ** 2 + m[5] ** 2, m[6] ** 2 + m[7] ** 2 + m[8] ** 2));

/** Writes the world box of transformed bounds. */
export function measureBox(out: Float64Array, at: number, m: Float64Array, { min, max }: Bounds, radius = 0): void {
  const x = (min[0] + max[0]) / 2,
    y = (min[1] + max[1]) / 2,
    z = (min[2] + max[2]) / 2;
  const halfX = max[0] - x,
    halfY = max[1] - y,
    halfZ = max[2] - z;
  const margin = radius && radius * greatestScale(m);
  for (let axis = 0; axis < 3; axis++) {
    const centre = m[axis] * x + m[axis + 3] * y + m[axis + 6] * z + m[axis + 9];
    const half = Math.abs(m[axis]) * halfX + Math.abs(m[axis + 3]) * halfY + Math.abs(m[axis + 6]) * halfZ + margin;
    out[at + axis] = centre - half;
    out[at + axis + 3] = centre + half;
  }
}

const ROWS_PER_CELL = 100;
type Cell = { box: Float64Array; rows: number[] };

/** The rows that have a box, gathered by a coarse grid: a fit measures dozens of directions, and only the outermost cells matter to each. */
function cellsOf(store: Store, subtree: readonly number[]): Cell[] {
  const { boxes } = store;
  const side = Math.ceil(Math.cbrt(subtree.length / ROWS_PER_CELL));
  const all = clearBox(new Float64Array(BOX));
  for (let index = 0; index < subtree.length; index++) growBox(all, boxes, subtree[index] * BOX);
  const cells: Cell[] = new Array(side ** 3);
  for (let index = 0; index < subtree.length; index++) {
    const at = subtree[index] * BOX;
    if (isEmptyBox(boxes, at) || store.content[subtree[index]]!.backdrop) continue;
    let key = 0;
    for (let axis = 0; axis < 3; axis++) {
      key = key * side + ((((boxes[at + axis] - all[axis]) / (all[axis + 3] - all[axis])) * side) | 0);
    }
    const cell = (cells[key] ??= { box: clearBox(new Float64Array(BOX)), rows: [] });
    growBox(cell.box, boxes, at);
    cell.rows.push(subtree[index]);
  }
  return cells.filter(Boolean);
}

/** The support function of some rows. Decals count only `withPaint`: they lie on other rows, and so add nothing to a whole scene. */
export function reachOf(store: Store, subtree: readonly number[], withPaint = false): Reach {
  const cells = cellsOf(store, subtree);
  const m = new Float64Array(AFFINE);
  const decals = withPaint ? subtree.filter((row) => isProjector(store.shown(row))) : [];
  const detail = decals.length > 16 ? 1 : 8;
  const painted = decals.flatMap((row) => [...(store.content[row] as Projector).paintedPoints(store, row, detail)].flat());
  return (x, y, z) => {
    const { boxes } = store;
    let most = reachOfPoints(painted, x, y, z);
    const measure = (row: number): void => {
      const content = store.content[row]!;
      const localDirection = transformTransposed(store.contentMatrix(row, m), 0, [x, y, z]);
      const own = content.reach?.(...localDirection) ?? reachOfBounds(content.bounds!, ...localDirection);
      const margin = content.radius ? content.radius * greatestScale(m) * Math.hypot(x, y, z) : 0;
      most = Math.max(most, own + margin + x * m[9] + y * m[10] + z * m[11]);
    };
    // Starting with the box that reaches farthest rules out nearly all the others.
    const search = <T>(items: T[], limitOf: (item: T) => number, visit: (item: T) => void): void => {
      const limits = items.map(limitOf);
      const first = limits.indexOf(limits.reduce((a, b) => (b > a ? b : a), -Infinity));
      if (limits[first] > most) visit(items[first]);
      items.forEach((item, index) => index !== first && limits[index] > most && visit(item));
    };
    const searchCell = ({ rows }: Cell): void => search(rows, (row) => reachOfBox(boxes, row * BOX, x, y, z), measure);
    search(cells, ({ box }) => reachOfBox(box, 0, x, y, z), searchCell);
    return most;
  };
}

/** The bounds of a reach along the world's axes, or along those of the space that `inverse` leads into. */
export function boundsOfReach(reach: Reach, inverse: ArrayLike<number> = IDENTITY): Bounds | null {
  const end = (sign: number, axis: number): number =>
    sign * reach(sign * inverse[axis], sign * inverse[axis + 3], sign * inverse[axis + 6]) + inverse[axis + 9];
  const side = (sign: number): Vec3 => [end(sign, 0), end(sign, 1), end(sign, 2)];
  const max = side(1);
  return max[0] === -Infinity ? null : { min: side(-1), max };
}

/** A test of whether a row's own content may be in the view. */
export function viewTest(store: Store, view: View): (row: number) => boolean {
  const planes = frustumPlanes(view);
  const [x, y, z] = view.forward;
  const eyeDepth = x * view.eye[0] + y * view.eye[1] + z * view.eye[2];
  return (row) => {
    const content = store.shown(row);
    const painted = isProjector(content) ? content.paintedBox(store, row) : undefined;
    const boxes = painted ?? store.boxes;
    const at = painted ? 0 : row * BOX;
    // A caption has a size on screen, but no place in the world.
    if (isEmptyBox(boxes, at)) return !painted && !!content?.padding;
    const padding = content?.padding;
    const margin = padding ? padding * worldPerPixel(view, Math.max(reachOfBox(boxes, at, x, y, z) - eyeDepth, 0)) : 0;
    return boxInPlanes(boxes, at, planes, view.eye, margin);
  };
}
