// The parts of the picture that outlines may touch. Each pixel there reads the mask 25 times, so the rest is worth leaving out.
import { project } from '../../src/camera/view.js';
import { boundsOfBox, BOX, clearBox, cornersOf, growBox } from '../../src/math/boxes.js';
import { clamp } from '../../src/math/vectors.js';
import { isProjector } from '../../src/scene/content.js';
import type { Frame } from '../frame.js';
import { OUTLINE_WIDTH } from './outlines.wgsl.js';

/** With more outlines than these, a rectangle for each, or even one for them all, costs more to find than it saves. */
const MAX_APART = 32;
const MAX_BOUNDED = 256;

/** In the target's pixels. */
type Sides = [left: number, top: number, right: number, bottom: number];

const overlap = (a: Sides, b: Sides): boolean => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

function around({ view, width, height, scene: { store } }: Frame, rows: readonly number[]): Sides {
  const all: Sides = [0, 0, width, height];
  if (rows.length > MAX_BOUNDED) return all;
  const box = clearBox(new Float64Array(BOX));
  let margin = 0;
  for (const row of rows) {
    const content = store.content[row]!;
    if (content.bounds) growBox(box, store.boxes, row * BOX);
    else if (isProjector(content)) growBox(box, content.paintedBox(store, row), 0);
    else return all;
    margin = Math.max(margin, content.padding ?? 0);
  }
  const bounds = boundsOfBox(box);
  if (!bounds) return [0, 0, 0, 0];
  const corners = cornersOf(bounds).map((corner) => project(view, corner));
  if (!view.orthographic && corners.some(({ depth }) => depth <= 0)) return all;
  margin += OUTLINE_WIDTH + 2;
  const span = (axis: 'x' | 'y', scale: number, most: number): number[] => {
    const places = corners.map((corner) => corner[axis]);
    const ends = [Math.min(...places) - margin, Math.max(...places) + margin];
    return ends.map((end) => clamp(Math.round(end * scale), 0, most));
  };
  const [[left, right], [top, bottom]] = [span('x', width / view.width, width), span('y', height / view.height, height)];
  return [left, top, right, bottom];
}

/** No two overlap, since an outline is blended. */
export function scissorsOf(frame: Frame, rows: readonly number[]): Sides[] {
  const apart: Sides[] = [];
  for (const group of rows.length > MAX_APART ? [rows] : rows.map((row) => [row])) {
    let sides = around(frame, group);
    for (let at; (at = apart.findIndex((other) => overlap(other, sides))) >= 0;) {
      const [other] = apart.splice(at, 1);
      sides = sides.map((side, which) => (which < 2 ? Math.min : Math.max)(side, other[which])) as Sides;
    }
    if (sides[0] < sides[2] && sides[1] < sides[3]) apart.push(sides);
  }
  return apart;
}
