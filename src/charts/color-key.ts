// What a legend says of a colormap: the ticks along its bar, or its swatches.
import type { Colormap } from '../data/colormap.js';
import type { Vec2 } from '../math/types.js';
import { CanvasPicture } from '../scene/canvas-picture.js';
import type { Picture } from '../scene/picture.js';
import { type NamedTicks, textsOf, type Tick, ticksOf } from './ticks.js';

export interface KeyOptions {
  readonly format: string | null;
  readonly ticks: number | NamedTicks | null;
}

const TICK_COUNT = 5;
/** With more steps than this, round numbers read better than each border. */
const MOST_BORDERS = 12;
/** Past this, an ellipsis stands for the rest. A scheme's colours have long since come round again. */
const MOST_SWATCHES = 40;

const endsOf = ({ domain }: Colormap): Vec2 => [Math.min(domain[0], domain.at(-1)!), Math.max(domain[0], domain.at(-1)!)];

const isReversed = ({ domain }: Colormap): boolean => domain[0] > domain.at(-1)!;

/** Where a value is along the bar, on which values always rise. */
export const alongBar = (colormap: Colormap, value: number): number =>
  isReversed(colormap) ? 1 - colormap.placeOf(value) : colormap.placeOf(value);

/** Undefined if it needs a bar. */
export function swatchesOf(colormap: Colormap, { format, ticks }: KeyOptions): { color: number; text: string }[] | undefined {
  const [low, high] = endsOf(colormap);
  if (!colormap.categorical && low < high) return;
  if (colormap.categorical && ticks && typeof ticks !== 'number')
    return ticks.map(([value, text]) => ({ color: colormap.colorOf(value), text }));
  const count = Math.round(high) - Math.round(low) + 1;
  const first = colormap.categorical ? Math.round(low) : low;
  const values = Array.from({ length: Math.min(count, MOST_SWATCHES) }, (_, at) => first + at);
  const swatches = textsOf(values, format).map((text, at) => ({ color: colormap.colorOf(values[at]), text }));
  return count > MOST_SWATCHES ? [...swatches, { color: 0, text: '…' }] : swatches;
}

function bordersOf({ domain, scale, settings }: Colormap, steps: number): number[] {
  return Array.from({ length: steps + 1 }, (_, step) => {
    const place = step / steps;
    const [end, share] = place < 0.5 ? [domain[0], 1 - place * 2] : [domain.at(-1)!, place * 2 - 1];
    return settings.log ? scale.pivot * (end / scale.pivot) ** share : scale.pivot + (end - scale.pivot) * share;
  });
}

export function barTicksOf(colormap: Colormap, { format, ticks }: KeyOptions): Tick[] {
  const { domain, settings } = colormap;
  const [low, high] = endsOf(colormap);
  const type = settings.log ? 'log' : 'linear';
  if (ticks === null && settings.steps && settings.steps <= MOST_BORDERS) {
    const values = bordersOf(colormap, settings.steps);
    return textsOf(values, format).map((text, rank) => ({ value: values[rank], text, rank }));
  }
  ticks ??= TICK_COUNT;
  if (domain.length < 3 || typeof ticks !== 'number' || !ticks) return ticksOf([low, high], { type, format, ticks });
  // Each half of a diverging bar has a scale of its own, and the middle always has a tick.
  const middle = domain[1];
  const half = (end: number): number[] =>
    ticksOf([end, middle], { type, format, ticks: Math.max(ticks >> 1, 1) })
      .map(({ value }) => value)
      .filter((value) => Math.abs(colormap.placeOf(value) - 0.5) > 0.1);
  const below = half(low);
  const values = [...below, middle, ...half(high)].sort((a, b) => a - b);
  return textsOf(values, format).map((text, at) => ({ value: values[at], text, rank: at - below.length }));
}

/** Few steps are repeated up to this length, so that their borders stay sharp. */
const BAR_TEXELS = 1024;

/** A strip of the colours, whose values rise to the right if it is `level`, and otherwise upwards. */
export function barPicture(colormap: Colormap, level: boolean): Picture {
  const { palette } = colormap;
  const colors = Uint32Array.from(
    { length: BAR_TEXELS },
    (_, at) => palette[Math.floor(((at + 0.5) / BAR_TEXELS) * palette.length)],
  );
  if (level === isReversed(colormap)) colors.reverse();
  const picture = level ? new CanvasPicture(BAR_TEXELS, 1) : new CanvasPicture(1, BAR_TEXELS);
  picture.source.getContext('2d')!.putImageData(new ImageData(new Uint8ClampedArray(colors.buffer), picture.width), 0, 0);
  return picture;
}
