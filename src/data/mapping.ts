// The store's stage for values: it finds which rows a colormap colours, and tells each colormap the range of their values.
import type { Repeated } from '../instances/repeated.js';
import { cached } from '../math/arrays.js';
import { CONTENT, LOOK, STYLE } from '../scene/changes.js';
import type { Content } from '../scene/content.js';
import type { Store } from '../scene/store.js';
import { WHITE } from '../values/color.js';
import { Colormap } from './colormap.js';
import { DEFAULT_SCHEME } from './schemes.js';
import { NO_RANGE, type Range, unionOf, type Values } from './values.js';

export interface Mapped {
  readonly colormap: Colormap;
  readonly values: Values;
  /** The whole row has one value, which is `values.origin`. Otherwise the values are its content's. */
  readonly uniform: boolean;
  /** That one value gives the row its colour, as it does unless a style sheet has painted over it. */
  readonly tints: boolean;
}

/** Painters blend a row of this colour, and it leaves what it multiplies as it is. */
const NEARLY_OPAQUE = 0xfeffffff;

const single = (value: number): Values =>
  value === value
    ? { min: value, max: value, leastPositive: value > 0 ? value : Infinity, origin: value }
    : { ...NO_RANGE, origin: NaN };

/** The rows of one store that one colormap colours. */
class Usage {
  readonly rows = new Map<number, Range>();
  #range?: Range = NO_RANGE;
  #showedUnknown: boolean;
  #wasTranslucent: boolean;

  constructor(
    readonly mapping: Mapping,
    readonly colormap: Colormap,
  ) {
    this.#showedUnknown = colormap.showsUnknown;
    this.#wasTranslucent = colormap.translucent;
    colormap.users.add(this);
    colormap.watchers.add(this.#changed);
  }

  get range(): Range {
    if (this.#range) return this.#range;
    let range = NO_RANGE;
    for (const each of this.rows.values()) range = unionOf(range, each);
    return (this.#range = range);
  }

  /** The other rows are looked at again only if this one held an end of the range, and has let go of it. */
  set(row: number, values: Range | undefined): void {
    const [old, all, now] = [this.rows.get(row), this.#range, values ?? NO_RANGE];
    if (values) this.rows.set(row, values);
    else this.rows.delete(row);
    const shrinks =
      old &&
      ((old.min === all?.min && now.min > old.min) ||
        (old.max === all?.max && now.max < old.max) ||
        (old.leastPositive === all?.leastPositive && now.leastPositive > old.leastPositive));
    this.#range = all && !shrinks ? unionOf(all, now) : undefined;
  }

  /** The GPU recolours rows by itself. They hear only of what may change their gaps, or the pass that draws them. */
  readonly #changed = (): void => {
    const { showsUnknown, translucent } = this.colormap;
    if (translucent || this.#wasTranslucent || showsUnknown !== this.#showedUnknown)
      for (const row of this.rows.keys()) this.mapping.store.touch(row, LOOK);
    this.#showedUnknown = showsUnknown;
    this.#wasTranslucent = translucent;
    this.mapping.onChange?.();
  };

  end(): void {
    this.colormap.users.delete(this);
    this.colormap.watchers.delete(this.#changed);
  }
}

export class Mapping {
  /** Until a value or a colormap has been seen, the store skips this stage. */
  active = false;
  /** Hears that a colormap in use has changed between updates. */
  onChange?: () => void;
  /** Hidden rows are here too, so that hiding one recolours no other. */
  readonly rows = new Map<number, Mapped>();
  readonly #own = new Map<number, number>();
  readonly #inherited = new Map<number, number>();
  /** Rows whose own value is painted over; and those with the rows that inherit such a value. */
  readonly #ownPainted = new Set<number>();
  readonly #painted = new Set<number>();
  readonly #usages = new Map<Colormap, Usage>();
  readonly #stale = new Set<Usage>();
  readonly #named = new Map<string, Colormap>();

  constructor(readonly store: Store) {}

  /** The colormap that all share who name only its scheme. */
  named(name: string): Colormap {
    return cached(this.#named, name, () => new Colormap({ scheme: name }));
  }

  colormapOf(row: number): Colormap {
    return this.store.style[row].colormap ?? this.named(DEFAULT_SCHEME);
  }

  /** It passes down as a colour does, and takes the place of one. If it is `painted` over, it still counts in domains and hits. */
  setValue(row: number, value: number | null, painted = false): void {
    if (value === null && !(this.active && this.#own.delete(row))) return;
    if (value !== null) this.#own.set(row, value);
    this.#ownPainted[painted && value !== null ? 'add' : 'delete'](row);
    this.active = true;
    this.store.touch(row, LOOK);
  }

  mirror(from: number, to: number): void {
    this.setValue(to, this.#own.get(from) ?? null, this.#ownPainted.has(from));
  }

  /** The value of the whole row, if it has one. */
  valueOfRow(row: number): number | undefined {
    const mapped = this.rows.get(row);
    return mapped?.uniform ? mapped.values.origin : undefined;
  }

  /** The row's colour, if a colormap decides it. Where its content has values, their colours multiply this. */
  colorOf(row: number): number | undefined {
    const mapped = this.rows.get(row);
    if (!mapped) return;
    const { colormap, values, uniform, tints } = mapped;
    if (uniform) return tints ? colormap.colorOf(values.origin) : undefined;
    return colormap.translucent ? NEARLY_OPAQUE : WHITE;
  }

  /** Before instancing: shows the form of the row's content that suits its colormap. Returns CONTENT if that is another. */
  reshape(row: number, colored: boolean): number {
    const { content, style } = this.store;
    const shown: Content | undefined = (content[row] as Repeated | undefined)?.one ?? content[row];
    const form = shown?.under?.(style[row].colormap, style[row], colored);
    if (!form || form === shown) return 0;
    content[row] = form;
    return CONTENT;
  }

  /** After instancing. `colored` is whether the row has a colour of its own. Returns LOOK if its mapping has changed. */
  apply(row: number, bits: number, colored: boolean): number {
    if (!(bits & (LOOK | STYLE | CONTENT))) return 0;
    const { store } = this;
    const content = store.content[row];
    const value = this.#own.get(row) ?? (colored ? undefined : this.#inherited.get(store.parent[row]));
    if (value === undefined) this.#inherited.delete(row);
    else this.#inherited.set(row, value);
    const painted = this.#own.has(row) ? this.#ownPainted.has(row) : value !== undefined && this.#painted.has(store.parent[row]);
    this.#painted[painted ? 'add' : 'delete'](row);

    const old = this.rows.get(row);
    const uniform = !content?.values;
    let values = content?.values;
    if (uniform && value !== undefined && content?.bounds && (!content.ownColorOnly || this.#own.has(row)))
      values = old?.uniform && Object.is(old.values.origin, value) ? old.values : single(value);
    const colormap = values && this.colormapOf(row);
    const tints = colormap && uniform && !painted;
    if (values === old?.values && colormap === old?.colormap && tints === old?.tints) return 0;
    if (old && old.colormap !== colormap) this.#use(old.colormap, row, undefined);
    if (colormap) {
      this.rows.set(row, { colormap, values: values!, uniform, tints: tints! });
      this.#use(colormap, row, values);
    } else this.rows.delete(row);
    return LOOK;
  }

  #use(colormap: Colormap, row: number, values: Values | undefined): void {
    const usage = cached(this.#usages, colormap, () => new Usage(this, colormap));
    usage.set(row, values);
    this.#stale.add(usage);
  }

  /** At the end of an update: default domains follow the values. */
  settle(): void {
    const { onChange } = this;
    this.onChange = undefined;
    for (const usage of this.#stale) {
      if (!usage.rows.size && this.#usages.delete(usage.colormap)) usage.end();
      usage.colormap.refit();
    }
    this.#stale.clear();
    this.onChange = onChange;
  }
}
