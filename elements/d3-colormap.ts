import { css } from 'lit';
import { Colormap } from '../src/data/colormap.js';
import { gradientOf, PALETTE_SIZE } from '../src/data/palette.js';
import { DEFAULT_SCHEME, type Scheme, SCHEME_NAMES } from '../src/data/schemes.js';
import { CONTENT, LOOK } from '../src/scene/changes.js';
import { BLACK, cssOfColor } from '../src/values/color.js';
import { formatCount, keyword, type Kind, numberWhere, text } from '../src/values/kinds.js';
import { readNumbers } from '../src/values/numbers.js';
import { reportError } from './core/announce.js';
import { attributed, define, withAttributes } from './core/attributes.js';
import { colorList } from './core/color-lists.js';
import { colorOrNone, fixedColor, resolveColors } from './core/colors.js';
import { EXPECTED_SCHEME, readScheme } from './core/data-attributes.js';
import type { SceneHost } from './core/host.js';
import { endLeases, type LeaseHolder } from './core/leases.js';
import { BaseElement } from './core/node.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { adoptStyles } from './core/style-sheets.js';
import './data/at-once.js';
import { dataCode } from './data/code.js';

type Scene = Element & { readonly sceneHost?: SceneHost };

/** Outside a scene it would otherwise take a cell of a grid, or a gap of a flex box. */
const styles = css`
  :host {
    display: none;
  }
`;

const scheme: Kind<string> = { type: 'text', expected: EXPECTED_SCHEME, keywords: SCHEME_NAMES, read: readScheme };

const domain: Kind<readonly number[]> = {
  type: 'list',
  expected: 'two numbers, or three in order',
  read(value) {
    const ends = readNumbers(value, { most: 3 });
    return ends?.length === 2 || (ends?.length === 3 && (ends[1] - ends[0]) * (ends[2] - ends[1]) >= 0) ? ends : undefined;
  },
};

const colors: typeof colorList = {
  ...colorList,
  read(value) {
    const list = colorList.read(value);
    if (list && list.length > PALETTE_SIZE) throw new RangeError(`the limit is ${formatCount(PALETTE_SIZE)} colours`);
    return list?.length ? list : undefined;
  },
};

const steps = numberWhere(
  `a whole number from 1 to ${formatCount(PALETTE_SIZE)}`,
  (count) => Number.isInteger(count) && count >= 1 && count <= PALETTE_SIZE,
);

const attributes = {
  scheme: { kind: scheme, initial: DEFAULT_SCHEME, doc: 'A sequential, diverging or categorical scheme of d3-scale-chromatic.' },
  colors: { kind: colors, dirties: LOOK, doc: 'Evenly spaced colours to blend between, used instead of `scheme`.' },
  domain: {
    kind: domain,
    doc: 'The values at its start, its middle if given, and its end. Default: the range of all that use it.',
  },
  type: { kind: keyword('linear', 'log'), initial: 'linear', doc: 'How values are spaced along it.' },
  steps: { kind: steps, doc: 'Divides it into this many flat colours.' },
  unknown: { kind: colorOrNone, doc: 'The colour of NaN. Without it, NaN in a list is a gap, and a `value` of NaN is grey.' },
  label: { kind: text, doc: 'What its values measure, for a legend.' },
};

/** Turns values into colours for the elements that name it in `colormap`. It may be anywhere in their document or shadow root. */
export class D3Colormap extends withAttributes(attributed(BaseElement), attributes) {
  /** @internal */
  leases: LeaseHolder['leases'] = undefined;
  readonly #colormap = new Colormap();
  #dirtyBits = 0;
  #gradient?: Scheme;
  /** The scene that its live colours were read in, or null if there was none. Undefined while it has had none. */
  #styledBy?: SceneHost | null;
  /** The last domain that was refused, which is reported once. */
  #refused?: unknown;

  constructor() {
    super();
    dataCode.ask(this);
  }

  /** The scene whose style gives its live colours: the one that it is in, or else the first beside it. @internal */
  get sceneHost(): SceneHost | null {
    return (this.closest<Scene>('d3-scene') ?? this.#scenes[0])?.sceneHost ?? null;
  }

  /** With all that has been written so far. @internal */
  get colormap(): Colormap {
    // The first scene may come after it, or have been replaced.
    if (this.#styledBy !== undefined && !this.#styledBy?.scene.isConnected && this.isConnected && this.sceneHost) {
      endLeases(this);
      this.#styledBy = undefined;
      this.invalidate(LOOK);
    }
    this.#commit();
    return this.#colormap;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (!SIMULATED_DOM) adoptStyles(this.shadowRoot ?? this.attachShadow({ mode: 'open' }), [styles]);
    this.invalidate(LOOK);
  }

  disconnectedCallback(): void {
    endLeases(this);
  }

  /** @internal */
  override invalidate(bits = CONTENT): void {
    if (!this.#dirtyBits) {
      queueMicrotask(this.#commit);
      if (this.isConnected) this.sceneHost?.beforeFlush.add(this.#commit);
    }
    this.#dirtyBits |= bits;
  }

  readonly #commit = (): void => {
    const bits = this.#dirtyBits;
    if (!bits) return;
    this.#dirtyBits = 0;
    this.sceneHost?.beforeFlush.delete(this.#commit);
    const { scheme, colors, type, steps, unknown, label } = this.parsed;
    if (bits & LOOK)
      this.#gradient = colors ? gradientOf(Array.isArray(colors) ? this.#resolve('colors', colors) : colors) : undefined;
    this.#colormap.configure({
      scheme: this.#gradient ?? scheme,
      domain: this.#checkedDomain(),
      log: type === 'log',
      steps,
      unknown: unknown === null ? null : this.#resolve('unknown', [unknown])[0],
      label: label ?? '',
    });
  };

  #resolve(name: string, list: readonly string[]): ArrayLike<number> {
    const host = this.isConnected ? this.sceneHost : null;
    if (list.some((color) => typeof fixedColor(color) !== 'number')) this.#styledBy = host;
    return host ? resolveColors(this, name, list) : list.map((color) => fixedColor(color) ?? BLACK);
  }

  #checkedDomain(): readonly number[] | null {
    const { domain, type } = this.parsed;
    if (!domain || type !== 'log' || Math.sign(domain[0]) * Math.sign(domain.at(-1)!) > 0) return domain;
    if (this.#refused !== domain) reportError(this, `domain="${domain.join(' ')}": a log domain cannot include or cross 0`);
    this.#refused = domain;
    return null;
  }

  /** The colour that a value is drawn in, as CSS. From a script tag, a scheme's is null until `d3-load`. @public */
  colorOf(value: number | null): string | null {
    if (!this.parsed.colors && !dataCode.ask(this)) return null;
    // A default domain follows values that may have been written just now.
    if (!this.parsed.domain) for (const scene of this.#scenes) scene.sceneHost?.flush();
    return cssOfColor(this.colormap.colorOf(+(value ?? NaN)));
  }

  get #scenes(): ArrayLike<Scene> & Iterable<Scene> {
    const root = this.getRootNode() as Document;
    return root.getElementsByTagName?.('d3-scene') ?? root.querySelectorAll('d3-scene');
  }
}

define('d3-colormap', D3Colormap);
