// Round domains, and the values and texts of ticks. d3 chooses the values.
import { format as formatOf, formatSpecifier } from 'd3-format';
import { scaleLinear, scaleLog, scaleUtc } from 'd3-scale';
import { utcFormat } from 'd3-time-format';
import type { Vec2 } from '../math/types.js';

export type NamedTicks = readonly (readonly [value: number, text: string])[];

export interface TickOptions {
  readonly type: 'linear' | 'time' | 'log';
  /** A specifier of d3-format, or for times of d3-time-format. */
  readonly format: string | null;
  /** About how many, or which. */
  readonly ticks: number | NamedTicks;
}

export interface Tick {
  readonly value: number;
  readonly text: string;
  /** Where there is room for only every nth text, those whose rank n divides stay. */
  readonly rank: number;
}

const [SECOND, MINUTE, DAY] = [1000, 60_000, 86_400_000];
/** Meshes keep their vertices as 32-bit floats, so data may pass a round number by this share of its range. */
const SLACK = 1e-6;

/** A range of one value, given room on both sides. */
export function widened([from, to]: Vec2, type: TickOptions['type']): Vec2 {
  if (from !== to) return [from, to];
  const room = type === 'time' ? DAY : 10 ** Math.min(Math.floor(Math.log10(Math.abs(from) || 1)), 0);
  const least = Math.max(room, Math.abs(from) * 1e-6);
  return [from - least, to + least];
}

/** The default domain for data in a range, or for none. */
export function roundDomain(range: Vec2 | null, { type, ticks }: TickOptions): Vec2 {
  if (typeof ticks !== 'number') {
    // Categories have no round numbers. A little room keeps the outer bars off the walls.
    const values = ticks.map(([value]) => value);
    const [first, last] = [Math.min(...values), Math.max(...values)];
    const [low, high] = range ?? [first, last];
    const [from, to] = [Math.min(first, low - (first - low) / 4), Math.max(last, high + (high - last) / 4)];
    return widened([from, to], 'linear');
  }
  const [low, high] = widened(range ?? [0, type === 'time' ? DAY : 1], type);
  const slack = (high - low) * SLACK;
  const inner = [low + slack, high - slack];
  const scale = type === 'time' ? scaleUtc([Math.floor(inner[0]), Math.ceil(inner[1])], [0, 1]) : scaleLinear(inner, [0, 1]);
  const [from, to] = scale.nice(Math.max(ticks, 2)).domain().map(Number);
  return from < to ? [from, to] : [low, high];
}

function timeSpecifier(step: number, date: Date): string {
  if (step < SECOND) return '%M:%S.%L';
  if (step < MINUTE) return '%H:%M:%S';
  if (step < DAY && +date % DAY) return '%H:%M';
  return step < 28 * DAY ? '%b %-d' : step < 365 * DAY ? '%b %Y' : '%Y';
}

function timeTicks(domain: Vec2, count: number, format: string | null): Tick[] {
  const dates = scaleUtc(domain, [0, 1]).ticks(count);
  const step = Math.abs(+dates[1] - +dates[0] || domain[1] - domain[0]);
  return dates.map((date, rank) => ({ value: +date, text: utcFormat(format ?? timeSpecifier(step, date))(date), rank }));
}

/** Years take no separator, and what would need many zeros takes a prefix or an exponent. */
function numberSpecifier(largest: number, step: number): string {
  if (largest >= 1e15 || largest < 1e-4) return '~e';
  if (largest >= 1e6 && step >= largest / 1000) return '~s';
  return largest < 1e4 ? 'f' : ',f';
}

function linearTicks(domain: Vec2, count: number, format: string | null): Tick[] {
  const scale = scaleLinear(domain, [0, 1]);
  const values = scale.ticks(count);
  const step = Math.abs(values[1] - values[0] || domain[1] - domain[0]);
  const specifier = format ?? numberSpecifier(Math.max(...domain.map(Math.abs)), step);
  const textOf = scale.tickFormat(count, specifier);
  // Zero takes no prefix or exponent: $0, rather than $0M.
  const parts = formatSpecifier(specifier);
  const zero = /[se]/.test(parts.type) ? formatOf(`${Object.assign(parts, { type: 'd' })}`)(0) : textOf(0);
  return values.map((value) => ({ value, text: value ? textOf(value) : zero, rank: Math.round(value / step) }));
}

function logTicks(domain: Vec2, count: number, format: string | null): Tick[] {
  const scale = scaleLog(domain, [0, 1]);
  const sizes = domain.map(Math.abs);
  const textOf = scale.tickFormat(count, format ?? (Math.min(...sizes) < 1e-4 ? '~e' : Math.max(...sizes) < 1e6 ? ',~r' : '~s'));
  // d3 gives no text to the ticks between those that it would label.
  const labelled = scale.ticks(count).filter((value) => textOf(value));
  return labelled.map((value, rank) => ({ value, text: textOf(value), rank }));
}

/** Texts for values that need not be round: with three digits, or as many more as tell them apart. */
export function textsOf(values: readonly number[], format: string | null): string[] {
  if (format) return values.map(formatOf(format));
  const largest = Math.max(...values.map(Math.abs));
  const type = largest >= 1e15 || largest < 1e-4 ? 'e' : largest >= 1e6 ? 's' : 'r';
  // What is left of 0 after rounding is no value of its own.
  const cleaned = values.map((value) => (Math.abs(value) < largest * 1e-14 ? 0 : value));
  for (let digits = type === 'r' ? Math.max(Math.floor(Math.log10(largest)) + 1, 3) : 3; ; digits++) {
    const textOf = formatOf(`${largest < 1e4 ? '' : ','}.${digits}~${type}`);
    const texts = cleaned.map((value) => (value ? textOf(value) : '0'));
    if (digits > 16 || new Set(texts).size === new Set(cleaned).size) return texts;
  }
}

/** The ticks within a domain, which may be reversed. Throws if the format is no specifier. */
export function ticksOf(domain: Vec2, { type, format, ticks }: TickOptions): Tick[] {
  if (typeof ticks !== 'number') {
    const within = ticks.filter(([value]) => (value - domain[0]) * (value - domain[1]) <= 0);
    return within.sort(([a], [b]) => a - b).map(([value, text], rank) => ({ value, text, rank }));
  }
  const find = { linear: linearTicks, time: timeTicks, log: logTicks }[type];
  // A format that is coarser than the ticks, as `d` is for halves, would give neighbours one text.
  for (let count = ticks; ; count--) {
    const found = find(domain, count, format);
    if (count <= 1 || found.every(({ text }, at) => text !== found[at - 1]?.text)) return found;
  }
}
