// Whether drawing whole items from far to near is exact, which spares a frame the fragment lists.
import type { View } from '../../src/camera/view.js';
import { AFFINE } from '../../src/math/affine.js';
import { withRoom } from '../../src/math/arrays.js';
import { BOX } from '../../src/math/boxes.js';
import type { Store } from '../../src/scene/store.js';
import type { TranslucentItem } from './translucent.wgsl.js';

/** An item's span is its least and greatest depth; then the same across the view, and up it. */
const SPAN = 6;
/** Past this many comparisons for each item, the lists cost less than the proof. */
const TESTS_FOR_ITEM = 64;

let spans = new Float64Array(0);

function measure({ boxes, world, content }: Store, view: View, row: number, item: TranslucentItem, at: number): void {
  const { eye, forward, right, up, window } = view;
  const { bounds, padding = 0 } = content[row]!;
  const margin = padding * Math.max((window.right - window.left) / view.width, (window.top - window.bottom) / view.height);
  for (let side = 0; side < SPAN; side += 2) {
    if (!bounds || (side && item.unbounded)) {
      spans[at + side] = -Infinity;
      spans[at + side + 1] = Infinity;
      continue;
    }
    const direction = side ? (side > 2 ? up : right) : forward;
    let middle = 0;
    let reach = 0;
    for (let axis = 0; axis < 3; axis++) {
      const low = boxes[row * BOX + axis];
      const high = boxes[row * BOX + axis + 3];
      middle += ((low + high) / 2 - eye[axis]) * direction[axis];
      reach += ((high - low) / 2) * Math.abs(direction[axis]);
    }
    const spread = side && !view.orthographic;
    const near = spread ? Math.max(spans[at], view.near) : 1;
    const far = spread ? Math.max(spans[at + 1], near) : 1;
    spans[at + side] = (middle - reach) / (middle < reach ? near : far) - (side && margin);
    spans[at + side + 1] = (middle + reach) / (middle > -reach ? near : far) + (side && margin);
  }
  if (item.form !== 'level') return;
  let depth = 0;
  for (let axis = 0; axis < 3; axis++) depth += (world[row * AFFINE + 9 + axis] - eye[axis]) * forward[axis];
  spans[at] = spans[at + 1] = depth;
}

const meet = (a: number, b: number): boolean => spans[a] < spans[b + 1] && spans[b] < spans[a + 1];

/** `slots` are the items in view, far to near. It errs on the side of false. */
export function isExactInOrder(
  store: Store,
  view: View,
  slots: Uint32Array,
  items: readonly (TranslucentItem | undefined)[],
): boolean {
  spans = withRoom(spans, slots.length * SPAN);
  let tests = slots.length * TESTS_FOR_ITEM;
  let nearest = Infinity;
  for (let index = 0; index < slots.length; index++) {
    const item = items[slots[index]]!;
    if (item.onTop) break;
    if (!item.form) return false;
    const at = index * SPAN;
    measure(store, view, slots[index] >> 1, item, at);
    // It must not reach behind anything that was drawn before it, unless it is beside that.
    for (let other = 0; spans[at + 1] > nearest && other < index; other++) {
      const before = other * SPAN;
      if (--tests < 0) return false;
      if (spans[at + 1] <= spans[before] || !meet(at + 2, before + 2) || !meet(at + 4, before + 4)) continue;
      const earlier = items[slots[other]]!;
      const settled =
        item.form === 'level' ? earlier.form === 'level' : item.additive && earlier.additive && earlier.form !== 'level';
      if (!settled) return false;
    }
    nearest = Math.min(nearest, spans[at]);
  }
  return true;
}
