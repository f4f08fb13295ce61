// From numbers to colours. Any number of scenes may share a colormap; gpu/colormaps/ does the same sums at each pixel.
import { clamp } from '../math/vectors.js';
import { alphaOf } from '../values/color.js';
import { paletteOf } from './palette.js';
import { CATEGORICAL_SCHEMES, DEFAULT_SCHEME, type Scheme, SCHEMES } from './schemes.js';
import { NO_RANGE, type Range, unionOf } from './values.js';

export interface ColormapSettings {
  /** One of its own, or a name. */
  readonly scheme: Scheme | string;
  /** Two or three numbers, in either order; null for the range of all that use it. A logarithmic one keeps to one side of 0. */
  readonly domain: readonly number[] | null;
  readonly log: boolean;
  readonly steps: number | null;
  /** The packed colour of NaN. With none, NaN in a list is a gap. */
  readonly unknown: number | null;
  readonly label: string;
}

/** A value's place is 0.5, plus its distance from `pivot` times the slope on that side. */
export interface Scale {
  readonly pivot: number;
  readonly below: number;
  readonly above: number;
}

const NO_COLORS = new Uint32Array(0);
const GRAY = 0xffbbbbbb;
/** A value on the border of two steps takes the later one, however it was rounded. */
export const STEP_MARGIN = 1e-4;

const DEFAULTS: ColormapSettings = { scheme: DEFAULT_SCHEME, domain: null, log: false, steps: null, unknown: null, label: '' };

export class Colormap {
  /** Each scene's range of values. Call `refit` when one changes. */
  readonly users = new Set<{ readonly range: Range }>();
  /** Each is called after any change, that of a default domain included. */
  readonly watchers = new Set<() => void>();
  /** Rises with each change. */
  version = 0;
  settings = DEFAULTS;
  /** The one in force. */
  domain: readonly number[] = [];
  scale!: Scale;
  /** Some of its colours have alpha. */
  translucent = false;
  #palette?: Uint32Array;

  constructor(settings: Partial<ColormapSettings> = {}) {
    this.configure(settings);
  }

  /** Empty while the scheme that it names has not loaded. */
  get palette(): Uint32Array {
    const { scheme, steps } = this.settings;
    const colors = typeof scheme === 'string' ? SCHEMES.get(scheme) : scheme;
    return colors ? (this.#palette ??= paletteOf(colors, steps)) : NO_COLORS;
  }

  /** Whole numbers take its colours in turn, from the start of a written domain or else from 0. */
  get categorical(): boolean {
    const { scheme } = this.settings;
    return typeof scheme === 'string' ? CATEGORICAL_SCHEMES.includes(scheme) : typeof scheme !== 'function';
  }

  /** NaN in a list is drawn, and is no gap. */
  get showsUnknown(): boolean {
    return alphaOf(this.settings.unknown ?? 0) > 0;
  }

  get unknown(): number {
    return this.settings.unknown ?? GRAY;
  }

  /** What is left out goes back to its default. */
  configure(given: Partial<ColormapSettings>): void {
    const old = this.settings;
    const { scheme, steps } = (this.settings = { ...DEFAULTS, ...given });
    if (scheme !== old.scheme || steps !== old.steps) this.#palette = undefined;
    this.translucent = this.palette.some((color) => alphaOf(color) < 1) || (this.showsUnknown && alphaOf(this.unknown) < 1);
    this.#change(this.settings.domain ?? this.#defaultDomain());
  }

  refit(): void {
    if (this.settings.domain) return;
    const domain = this.#defaultDomain();
    if (domain.some((end, at) => end !== this.domain[at])) this.#change(domain);
  }

  #defaultDomain(): number[] {
    const { min, max, leastPositive } = [...this.users].reduce((all, { range }) => unionOf(all, range), NO_RANGE);
    if (!this.settings.log) return min <= max ? [min, max] : [0, 1];
    return max > 0 ? [leastPositive, max] : min <= max && max < 0 ? [min, max] : [1, 10];
  }

  #change(domain: readonly number[]): void {
    const { log, domain: written } = this.settings;
    const [first, last] = [domain[0], domain.at(-1)!];
    const middle = log ? Math.sign(first) * Math.sqrt(Math.abs(first)) * Math.sqrt(Math.abs(last)) : first / 2 + last / 2;
    const pivot = this.categorical ? (written?.[0] ?? 0) : domain.length > 2 ? domain[1] : first === last ? first : middle;
    const [from, to] = [first, last].map((end) => this.#distance(end, pivot));
    const slopes = [from && -0.5 / from, to && 0.5 / to];
    const [below, above] = from > to ? slopes.reverse() : slopes;
    this.domain = domain;
    this.scale = { pivot, below, above };
    this.version++;
    for (const watcher of [...this.watchers]) watcher();
  }

  #distance(value: number, pivot: number): number {
    return this.settings.log ? Math.log2(value / pivot) : value - pivot;
  }

  /** From 0 at the start of the domain to 1 at its end, and no further. NaN where the value has no place. */
  placeOf(value: number): number {
    const { pivot, below, above } = this.scale;
    const distance = clamp(this.#distance(value, pivot), -Number.MAX_VALUE, Number.MAX_VALUE);
    return distance === distance ? clamp(0.5 + distance * (distance < 0 ? below : above), 0, 1) : NaN;
  }

  /** Packed. */
  colorOf(value: number): number {
    const { palette } = this;
    const { length } = palette;
    const index = this.categorical
      ? ((Math.round(value - this.scale.pivot) % length) + length) % length
      : Math.min(Math.floor(this.placeOf(value) * length + STEP_MARGIN), length - 1);
    return palette[index] ?? this.unknown;
  }
}
