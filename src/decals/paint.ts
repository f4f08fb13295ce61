// What a decal projects: a drawing, and how that is painted.
import type { Contours } from '../data/contours.js';
import { type RingNode, ringTree } from '../drawing/ring-tree.js';
import type { FillRule, Ring } from '../drawing/rings.js';
import type { Field } from '../heatmaps/field.js';
import type { Stroke } from '../lines/line.js';
import { ARROW_WIDTHS, MIN_ARROW_PIXELS } from '../lines/stroke.js';
import { RADIANS } from '../math/affine.js';
import type { Vec2, Vec4 } from '../math/types.js';
import { amountOf, inPixels, type Length } from '../values/kinds.js';

export interface Drawing {
  /** There is at least one. */
  readonly nodes: readonly RingNode[];
  /** Its rings are triangles, each filled whichever way it winds. */
  readonly triangles: boolean;
  /** Where tiles start. */
  readonly origin: Vec2;
}

export const drawingOf = (rings: readonly Ring[], triangles: boolean, origin: Vec2): Drawing | undefined =>
  rings.length ? { nodes: ringTree(rings), triangles, origin } : undefined;

/** Each as x y x y. Rings that are `filled` are closed, as in SVG. */
export function segmentsOf({ nodes }: Drawing, filled: boolean): Vec4[] {
  const segments: Vec4[] = [];
  for (const { ring } of nodes) {
    const p = ring?.points ?? [];
    for (let at = filled ? 0 : 2; at < p.length; at += 2) segments.push([p.at(at - 2)!, p.at(at - 1)!, p[at], p[at + 1]]);
  }
  return segments;
}

export interface Paint extends Omit<Stroke, 'width' | 'colors' | 'additive' | 'onTop'> {
  /** Packed colours; 0 for none. */
  readonly fill: number;
  readonly stroke: number;
  readonly fillRule: FillRule;
  readonly strokeWidth: Length;
  readonly stipple: string;
  /** The picture and the stipple are the stroke's, and not the fill's. */
  readonly onStroke: boolean;
  readonly blend: 'normal' | 'add' | 'multiply';
  readonly order: number;
  /** Half the projector's size along x, y and z. Each may be Infinity. */
  readonly halfSize: readonly [number, number, number];
  /** The cosine of `max-angle`. */
  readonly leastFacing: number;
  /** For a heat map: its colours multiply the fill. */
  readonly field?: Field;
  readonly contours?: Contours | null;
}

export const DEFAULT_PAINT = { strokeWidth: '2px', stipple: 'none', blend: 'normal', order: 0, maxAngle: 85 } as const;

/** The slack keeps a surface at exactly that angle from flickering. */
export const leastFacingOf = (maxAngle: number): number => Math.cos(Math.min(Math.abs(maxAngle) + 0.5, 180) * RADIANS);

/** How far the stroke can stray from the drawing: in the drawing's units, and further in CSS pixels. */
export function strokeReach({ stroke, strokeWidth, join, cap, miterLimit, arrow }: Paint): Vec2 {
  if (!stroke) return [0, 0];
  const head = +(arrow !== 'none') * Math.hypot(1, 0.5);
  const widths = Math.max(join === 'miter' ? miterLimit / 2 : 0, cap === 'square' ? Math.SQRT1_2 : 0.5, head * ARROW_WIDTHS);
  const reach = amountOf(strokeWidth) * widths;
  return inPixels(strokeWidth) ? [0, Math.max(reach, head * MIN_ARROW_PIXELS)] : [reach, head * MIN_ARROW_PIXELS];
}

/** Half the stroke's width: in the drawing's units, or else in CSS pixels. */
export const strokeRadius = (paint: Paint): Vec2 => strokeReach({ ...paint, join: 'round', cap: 'round', arrow: 'none' });
