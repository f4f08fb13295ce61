import type { Values } from '../data/values.js';
import { reachOfBounds } from '../math/boxes.js';
import type { Bounds, Vec2, Vec3 } from '../math/types.js';
import { type Cast, PICK_RADIUS, type Region } from '../picking/cast.js';
import type { Content } from '../scene/content.js';
import type { Style } from '../scene/style.js';
import type { GrowingList } from '../values/growing-list.js';
import { amountOf, inPixels, type Length } from '../values/kinds.js';
import type { PointColors, PointNumbers } from './lists.js';
import type { cloudTouches, raycastCloud } from './picking.js';
import type { PointPositions } from './positions.js';
import type { ScanField } from './scan.js';
import { SYMBOL_REACH, type SymbolName } from './symbols.js';

/** A fit asks for dozens of directions, so more marks than this are fitted by their box. */
const MAX_EXACT_FIT = 4096;

/** Each list has an item for each point, under that point's number. */
export interface PointLook {
  /** Points that have a size are a chart's marks, each with an index. Without one they are a scan's, as wide as `pointSize`. */
  readonly size?: Length;
  /** In the unit of `size`, and used instead of it. */
  readonly sizes?: PointNumbers;
  readonly symbol?: SymbolName;
  /** The row's colour multiplies those of a scan, and those of marks replace it. */
  readonly colors?: PointColors;
  /** Used instead of `colors`. */
  readonly values?: PointNumbers;
  /** Of a laser scan: each point's intensity in the low 16 bits, and its class above them. Such a cloud is shaded by depth. */
  readonly readings?: GrowingList<Uint32Array>;
  /** How far apart a scan's points lie. Where no `pointSize` is set, they are wide enough to meet. */
  readonly spacing?: number;
  /** The least and greatest values of the whole scan, where it is only a part, so that colours stay as other parts come and go. */
  readonly ranges?: Partial<Record<ScanField, Vec2>>;
}

/** Symbols that face the camera. Make a new one after its lists have grown. */
export class PointCloud implements Content {
  /** Importing picking.ts sets it, as the painter does: points are picked once they can be drawn. */
  static picking?: { raycast: typeof raycastCloud; touches: typeof cloudTouches };

  readonly kind = 'points';
  readonly bounds: Bounds | null;
  readonly pivot: Vec3;
  readonly radius: number;
  readonly padding: number;
  readonly translucent: boolean;
  readonly values?: Values;
  /** The greatest of its `sizes`, if it has them. */
  readonly largest?: number;
  /** What its `values` are, if they are no list of their own. */
  declare readonly field?: ScanField;
  readonly isScan: boolean;
  readonly symbol: SymbolName;
  /** In CSS pixels. */
  readonly pickRadius: number;

  constructor(
    readonly positions: PointPositions,
    readonly look: PointLook,
    readonly defaultColor: number,
  ) {
    const { size, sizes, symbol = 'circle', colors, values } = look;
    this.bounds = positions.bounds;
    this.pivot = positions.pivot;
    this.translucent = !values && !!colors?.translucent;
    this.values = values?.range;
    this.largest = sizes && Math.max(sizes.range.max, 0);
    this.isScan = size === undefined;
    this.symbol = symbol;
    this.pickRadius = this.isScan ? PICK_RADIUS : PICK_RADIUS * 2;
    const half = (this.largest ?? amountOf(size ?? 0)) / 2;
    const pixels = inPixels(size ?? 0);
    this.radius = pixels ? 0 : half * SYMBOL_REACH[symbol];
    this.padding = Math.max(pixels ? half * SYMBOL_REACH[symbol] : 0, PICK_RADIUS * 2);
  }

  sizeIn(style: Style & { pointSize?: Length }): Length {
    return this.look.size ?? style.pointSize ?? '2px';
  }

  /** Its points' width in its own units, if that follows its spacing and not `sizeIn`. */
  fittedSizeIn?(style: Style): number | undefined;

  valueAt(point: number): number | undefined {
    return this.look.values?.at(point);
  }

  reach(x: number, y: number, z: number): number {
    const { positions } = this;
    return this.isScan || positions.length <= MAX_EXACT_FIT ? positions.reach(x, y, z) : reachOfBounds(this.bounds!, x, y, z);
  }

  prepare(): void {
    this.positions.prepare();
  }

  raycast(cast: Cast, row: number): void {
    PointCloud.picking?.raycast(this, cast, row);
  }

  touches(region: Region, row: number): boolean {
    return !!PointCloud.picking?.touches(this, region, row);
  }
}
