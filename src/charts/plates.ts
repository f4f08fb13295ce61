// The rectangles that texts take on screen, at any angle.
import { RADIANS } from '../math/affine.js';
import type { Size, Vec2 } from '../math/types.js';
import { add2, dot2 } from '../math/vectors.js';

/** In CSS pixels, with y down. */
export interface Plate extends Size {
  readonly centre: Vec2;
  /** Clockwise, in degrees. */
  readonly angle: number;
}

export const unit2 = (a: Vec2): Vec2 => add2([0, 0], a, 1 / (Math.hypot(...a) || 1));

/** The directions in which its text runs, and its lines follow one another. */
export function sidesOf(angle: number): [Vec2, Vec2] {
  const [cos, sin] = [Math.cos(angle * RADIANS), Math.sin(angle * RADIANS)];
  return [
    [cos, sin],
    [-sin, cos],
  ];
}

/** How far it reaches from its centre along a unit direction. */
export function radiusAlong({ width, height, angle }: Omit<Plate, 'centre'>, direction: Vec2): number {
  const [across, down] = sidesOf(angle);
  return (Math.abs(dot2(across, direction)) * width + Math.abs(dot2(down, direction)) * height) / 2;
}

export function cornersOf({ centre, width, height, angle }: Plate): Vec2[] {
  const [across, down] = sidesOf(angle);
  return [0, 1, 2, 3].map((at) => add2(add2(centre, across, ((at & 1) - 0.5) * width), down, ((at >> 1) - 0.5) * height));
}

/** By separating axes. Texts need a `gap` between their ends to read as two; their lines' leading already parts them otherwise. */
export function collide(a: Plate, b: Plate, gap: number): boolean {
  const apart = add2(b.centre, a.centre, -1);
  const [wideA, wideB] = [a, b].map((plate) => ({ ...plate, width: plate.width + gap }));
  return [...sidesOf(a.angle), ...sidesOf(b.angle)].every(
    (side) => Math.abs(dot2(apart, side)) < radiusAlong(wideA, side) + radiusAlong(wideB, side),
  );
}

/** Of items in a row, all if they clear one another, or else every second, third and so on. */
export function thinned<Item extends Plate & { readonly rank: number }>(items: readonly Item[], gap: number): Item[] {
  for (let stride = 1; stride < items.length; stride++) {
    const kept = items.filter(({ rank }) => rank % stride === 0);
    if (kept.length && kept.every((item, at) => !at || !collide(item, kept[at - 1], gap))) return kept;
  }
  return items.slice(0, 1);
}

/** Below this many ems on its shorter side, a view has smaller text. */
const ROOMY_EMS = 17;

/** What a chart's text is scaled by in a view. It goes in steps, so that a resize seldom draws the text again. */
export const textScale = ({ width, height }: Size, em: number): number =>
  Math.min(Math.ceil((Math.min(width, height) / (ROOMY_EMS * em)) * 20) / 20, 1);
