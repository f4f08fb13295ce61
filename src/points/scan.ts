// A model's point cloud. Its forms, one for each `color-by`, share their lists, so a change of form sends nothing to the GPU.
import type { Colormap } from '../data/colormap.js';
import type { Values } from '../data/values.js';
import type { Vec2 } from '../math/types.js';
import type { Style } from '../scene/style.js';
import type { Length } from '../values/kinds.js';
import { PointCloud, type PointLook } from './cloud.js';
import type { PointPositions } from './positions.js';
import { endsOfReadings, unpackReading } from './readings.js';
import { MAX_FITTED_RADIUS } from './symbols.js';

/** What a colormap may show of a scan. */
export type ScanField = 'height' | 'intensity' | 'classification';

/** What its forms share. */
interface Source {
  readonly positions: PointPositions;
  readonly look: PointLook;
  readonly defaultColor: number;
  readonly ranges: Partial<Record<ScanField, Values>>;
  readonly forms: Map<ScanField | undefined, Scan>;
}

/** Discs must be wider than their spacing to leave few holes. */
const OVERLAP = 1.7;

const rangeOf = (min: number, max: number, leastPositive: number, origin = 0): Values => ({ min, max, leastPositive, origin });

function rangesOf({ bounds, pivot }: PointPositions, { readings, ranges }: PointLook): Source['ranges'] {
  if (!bounds) return {};
  const [low, high] = ranges?.height ?? [bounds.min[1], bounds.max[1]];
  // The GPU reads a height from the point's position, which is measured from the pivot.
  const height = rangeOf(low, high, low > 0 ? low : high > 0 ? high / 1000 : Infinity, pivot[1]);
  const words = readings?.runs[0].data;
  if (!words) return { height };
  const ofReadings = ([min, max]: Vec2): Values => rangeOf(min, max, max ? min || 1 : Infinity);
  return {
    height,
    intensity: ofReadings(ranges?.intensity ?? endsOfReadings(words, 0)),
    classification: ofReadings(endsOfReadings(words, 16)),
  };
}

export class Scan extends PointCloud {
  override readonly values?: Values;
  override readonly translucent: boolean;
  override readonly padding = MAX_FITTED_RADIUS;

  /** Its lists must not grow. */
  static of(positions: PointPositions, look: PointLook, defaultColor: number): Scan {
    return new Scan({ positions, look, defaultColor, ranges: rangesOf(positions, look), forms: new Map() }).under(
      null,
      {},
      false,
    );
  }

  constructor(
    readonly source: Source,
    override readonly field?: ScanField,
  ) {
    super(source.positions, source.look, source.defaultColor);
    this.values = field && source.ranges[field];
    this.translucent = !field && !!source.look.colors?.translucent;
    source.forms.set(field, this);
  }

  /** Unless it is told what to show, or given a colour, a laser scan with no colours of its own shows its heights. */
  under(_: Colormap | null, { colorBy }: Partial<Style> & { colorBy?: ScanField | 'rgb' }, colored: boolean): Scan {
    const { source, look } = this;
    const asked = colorBy && colorBy !== 'rgb' && source.ranges[colorBy] ? colorBy : undefined;
    const field = asked ?? (look.readings && !look.colors && !colored ? 'height' : undefined);
    return source.forms.get(field) ?? new Scan(source, field);
  }

  override fittedSizeIn({ pointSize }: Style & { pointSize?: Length }): number | undefined {
    return pointSize === undefined && this.look.spacing ? this.look.spacing * OVERLAP : undefined;
  }

  override valueAt(point: number): number | undefined {
    const { field, positions, look } = this;
    if (field === 'height') return positions.origin[1] + positions.runs[0].data[point * 3 + 1];
    return field && unpackReading(look.readings!.at(point))[field];
  }
}
