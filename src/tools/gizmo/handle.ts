// A gizmo's handles, apart from any view: where each is, which ways it goes, and what it does to the target.
import { tidy } from '../../math/tidy.js';
import type { Vec3 } from '../../math/types.js';
import type { Pose } from './pose.js';

/** New values for some of the target's properties. */
export type Edit = Partial<Pose> & { readonly clip?: readonly number[] };

export const AXIS_NAMES = 'XYZ';

/** The two other axes, in the order that a right-handed turn about this one takes them. */
export const othersOf = (axis: number): [number, number] => [(axis + 1) % 3, (axis + 2) % 3];

export interface Handle {
  /** Says what it does, and so tells it from the gizmo's others: "Move along X". */
  readonly name: string;
  /**
   * An arrow, a square and a dot move along one, two, or all of their `directions`, and a grip slides a cut along its one.
   * A ring turns from its first direction to its second. A knob scales along its one, and a circle along all.
   */
  readonly shape: 'arrow' | 'square' | 'dot' | 'grip' | 'ring' | 'knob' | 'circle';
  /** The axis whose colour it has, if any. */
  readonly axis?: number;
  /** In world space, like the directions, which are of unit length. */
  readonly origin: Vec3;
  readonly directions: readonly Vec3[];
  /** How far from the origin it reaches on screen, in pixels. */
  readonly reach: number;
  /** The number that it changes: a length, an angle in degrees, or a scale. */
  readonly value: number;
  /** Its amounts are whole multiples of this. */
  readonly step: number | null;
  /** For a ring: from the world to the space in which its angle is measured. */
  readonly toTurning?: Float64Array;
  /** For a grip: its plane is one of several, and so has a back. */
  readonly ofBox?: boolean;
  /** The amounts are a length for each direction that it moves along, or else the change to its `value`. */
  edit(amounts: readonly number[]): Edit;
}

export const isMove = ({ shape }: Handle): boolean => shape === 'arrow' || shape === 'square' || shape === 'dot';

export const tidySum = (start: number, change: number): number =>
  change ? tidy(start + change, Math.abs(start) + Math.abs(change)) : start;

export const stepped = (amount: number, step: number | null): number => (step ? Math.round(amount / step) * step : amount);
