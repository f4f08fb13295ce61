import { BOX, boxesTouch } from '../math/boxes.js';
import { Hierarchy } from '../picking/hierarchy.js';
import { finish } from '../slices.js';

/** Boxes that are heaped on one another are not all compared. */
const MAX_TESTS_EACH = 256;

/** Visits each two of these boxes that touch. */
export function eachTouching(boxes: Float64Array, visit: (a: number, b: number) => void): void {
  const count = boxes.length / BOX;
  const hierarchy = new Hierarchy(count, (item, box) => box.set(boxes.subarray(item * BOX, (item + 1) * BOX)));
  finish(hierarchy.buildInSteps());
  let tests = 0;
  const steps = hierarchy.eachPair(Array(count).keys(), (a, b) => {
    if (boxesTouch(boxes, a * BOX, b * BOX)) visit(a, b);
    return ++tests < (count + 1000) * MAX_TESTS_EACH;
  });
  finish(steps);
}
