// Where the ground is, and the square of it that the content may shade.
import { compass } from '../../../src/camera/camera.js';
import { BOX, isEmptyBox, reachOfBox } from '../../../src/math/boxes.js';
import type { Vec3 } from '../../../src/math/types.js';
import { add, cross, scale } from '../../../src/math/vectors.js';
import { reachOf } from '../../../src/scene/measure.js';
import type { Store } from '../../../src/scene/store.js';

export interface Footprint {
  /** The middle of the square, on the content's lowest level. */
  readonly centre: Vec3;
  /** Along the square's sides, and up from it. */
  readonly axes: readonly [Vec3, Vec3, Vec3];
  readonly side: number;
  readonly height: number;
  /** The content has a flat floor of its own on that level, which takes the shadow and casts none. */
  readonly hasFloor: boolean;
  /** Those that it was measured from. */
  readonly rows: ReadonlySet<number>;
}

/** The share of the square's side that the content spans. The rest is room for the blur. */
const FILL = 0.66;
/** Flat things this near to the lowest level, as a share of the content's height, are floors: a road may lie just over a lawn. */
const FLOOR_BAND = 0.01;

export function footprintOf(store: Store, pole: Vec3): Footprint | undefined {
  const rows: number[] = [];
  for (let row = 0; row < store.size; row++) {
    const content = store.shown(row);
    if (content?.triangles && !content.backdrop && !store.style[row].noShadow && !isEmptyBox(store.boxes, row * BOX))
      rows.push(row);
  }
  const farthest = (among: number[], [x, y, z]: Vec3): number =>
    among.reduce((most, row) => Math.max(most, reachOfBox(store.boxes, row * BOX, x, y, z)), -Infinity);
  const lowest = -reachOf(store, rows)(...scale(pole, -1));
  const top = farthest(rows, pole);
  const band = lowest + (top - lowest) * FLOOR_BAND;
  const isFloor = (row: number): boolean => {
    const upper = reachOfBox(store.boxes, row * BOX, ...pole);
    return upper <= band && upper + reachOfBox(store.boxes, row * BOX, ...scale(pole, -1)) <= (top - lowest) * 1e-6;
  };
  const standing = rows.filter((row) => !isFloor(row));
  if (!standing.length || !(top > lowest)) return;
  const floors = standing.length < rows.length ? rows.filter(isFloor) : [];
  const level = Math.max(lowest, farthest(floors, pole));

  const { right } = compass(pole);
  const axes = [right, cross(right, pole), pole] as const;
  let centre = scale(pole, level);
  // A pole's shadow is wider than the pole.
  let span = (top - level) / 2;
  for (const axis of axes.slice(0, 2)) {
    const [low, high] = [-farthest(standing, scale(axis, -1)), farthest(standing, axis)];
    centre = add(centre, axis, (low + high) / 2);
    span = Math.max(span, high - low);
  }
  return { centre, axes, side: span / FILL, height: top - level, hasFloor: floors.length > 0, rows: new Set(rows) };
}
