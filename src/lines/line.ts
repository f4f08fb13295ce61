import type { ValueList } from '../data/values.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { type Cast, PICK_RADIUS, type Region } from '../picking/cast.js';
import type { Content } from '../scene/content.js';
import type { Picture } from '../scene/picture.js';
import { amountOf, inPixels, type Length } from '../values/kinds.js';
import type { LinePath } from './path.js';
import { lineTouches, raycastLine } from './picking.js';
import { ARROW_WIDTHS, type DashPattern, MIN_ARROW_PIXELS } from './stroke.js';

export interface Stroke {
  readonly width: Length;
  readonly join: 'round' | 'miter' | 'bevel';
  readonly cap: 'round' | 'butt' | 'square';
  readonly miterLimit: number;
  readonly arrow: 'none' | 'start' | 'end' | 'both';
  readonly dash: DashPattern | null;
  /** These two are in the unit of what they move. */
  readonly dashOffset: number;
  readonly flow: number;
  /** One for each point. */
  readonly colors: Uint32Array | null;
  /** One for each point, used instead of `colors`. */
  readonly values?: ValueList | null;
  /** Lines with the same one differ in their lists only by points added at the end, and lost from the start. */
  readonly series?: number;
  readonly picture: Picture | null;
  /** Null stretches the picture once. */
  readonly tile: Length | null;
  readonly additive: boolean;
  readonly onTop: boolean;
}

export class Line implements Content {
  readonly kind = 'line';
  readonly bounds: Bounds | null;
  readonly pivot?: Vec3;
  readonly radius: number;
  readonly padding: number;
  /** A picture keeps its own colours, unless the line itself has one. */
  readonly ownColorOnly: boolean;
  readonly values?: ValueList;
  /** Half the width is one of these, and the other is 0. */
  readonly halfPixels: number;
  readonly halfUnits: number;

  constructor(
    readonly path: LinePath,
    readonly stroke: Stroke,
    readonly defaultColor: number,
    readonly under?: Content['under'],
  ) {
    const { width, join, cap, arrow, miterLimit } = stroke;
    const half = amountOf(width) / 2;
    const corner = Math.max(join === 'miter' ? miterLimit : 1, cap === 'square' ? Math.SQRT2 : 1);
    const overshoot = Math.max(corner, arrow === 'none' ? 1 : ARROW_WIDTHS);
    this.bounds = path.bounds;
    this.pivot = path.pivot;
    this.values = stroke.values ?? undefined;
    this.ownColorOnly = !!stroke.picture;
    this.halfPixels = inPixels(width) ? half : 0;
    this.halfUnits = half - this.halfPixels;
    this.radius = this.halfUnits * overshoot;
    this.padding = Math.max(this.halfPixels * overshoot, arrow === 'none' ? PICK_RADIUS : MIN_ARROW_PIXELS);
  }

  reach(x: number, y: number, z: number): number {
    return this.path.reach(x, y, z);
  }

  prepare(): void {
    this.path.prepare();
  }

  raycast(cast: Cast, row: number): void {
    if (this.bounds) raycastLine(this, cast, row);
  }

  touches(region: Region, row: number): boolean {
    return lineTouches(this, region, row);
  }
}
