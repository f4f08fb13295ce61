// The signs that show what the pointer has snapped to, in the shapes that CAD programs use.
import type { View } from '../../camera/view.js';
import type { Vec2, Vec3 } from '../../math/types.js';
import { across, add, rotated } from '../../math/vectors.js';
import type { SnapKind } from '../../snapping/outline.js';
import { pixelsOf, type Sketch } from '../sketch.js';
import { type Colors, strokeCased } from './drawing.js';

/** As segments about 0 0. */
function polygon(corners: number, radius: number, turn = 0): Vec2[] {
  return Array.from({ length: corners * 2 }, (_, end) => {
    const angle = (2 * Math.PI * (((end + 1) >> 1) + turn)) / corners;
    return [Math.cos(angle) * radius, Math.sin(angle) * radius];
  });
}

const cross = (reach: number): Vec2[] => [
  [-reach, 0],
  [reach, 0],
  [0, -reach],
  [0, reach],
];

const MARKERS: Record<SnapKind | 'cursor', Vec2[]> = {
  vertex: polygon(4, 8, 0.5),
  center: [...polygon(20, 8), ...cross(3)],
  edge: polygon(4, 7),
  face: polygon(8, 2),
  cursor: cross(14),
};

export function drawMarker(sketch: Sketch, kind: keyof typeof MARKERS, [x, y]: Vec2, colors: Colors): void {
  const segments = MARKERS[kind].map(([dx, dy]): Vec2 => [x + dx, y + dy]);
  strokeCased(sketch, segments, colors, kind === 'cursor' ? 0 : 0.5);
}

/** A direction across an axis: toward a point if that is off it, or else as level in the view as can be. */
export const spokeOf = (view: View, axis: Vec3, toward: Vec3 = view.right): Vec3 =>
  across(toward, axis) ?? across(view.right, axis) ?? view.up;

const CIRCLE_STEPS = 72;

export function drawCircle(sketch: Sketch, centre: Vec3, axis: Vec3, radius: number, colors: Colors): void {
  const spoke = spokeOf(sketch.view, axis);
  const at = (step: number): Vec3 => add(centre, rotated(spoke, axis, (2 * Math.PI * step) / CIRCLE_STEPS), radius);
  const segments = Array.from({ length: CIRCLE_STEPS }, (_, step) => pixelsOf(sketch.view, [at(step), at(step + 1)]));
  strokeCased(sketch, segments.flat(), colors);
}
