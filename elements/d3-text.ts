import { textFeature } from '../gpu/labels/texts.js';
import { TextLabel, type TextLayout } from '../src/labels/text.js';
import { typesetter, type FontMetrics, type TextStyle } from '../src/labels/typeset.js';
import type { Vec2, Vec4 } from '../src/math/types.js';
import { CONTENT, LOOK } from '../src/scene/changes.js';
import { alphaOf, visibleOrZero } from '../src/values/color.js';
import { amountOf, formatCount, inPixels, keyword, length, text, vector, type Kind, type Length } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { color, colorOf, colorOrNone, currentColorOf } from './core/colors.js';
import { TEXT_LAYOUT } from './core/dirty.js';
import type { SceneHost } from './core/host.js';
import { LateCode } from './core/late-code.js';
import { lease } from './core/leases.js';
import { D3Node } from './core/node.js';
import { Observers } from './core/observers.js';
import { closestNode } from './core/placement.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { hides } from './core/wrappers.js';
import { ANCHOR_POINTS, inPixelUnits, labelAttributes, labelLook, lengths } from './labels/attributes.js';
import { probeFont } from './labels/fonts.js';
import { runsOf, wrap } from './labels/html-layout.js';

const MAX_CHARACTERS = 10_000;
/** The text must be laid out again. */
const LAYOUT = CONTENT | TEXT_LAYOUT;

/** Labels mostly share a font, and asking the browser about one is slow. */
let lastValidFont: string | undefined;
const font: Kind<string> = {
  ...text,
  expected: 'a CSS font with a size and a family, such as bold 14px sans-serif',
  read: (value) =>
    value === lastValidFont || (typeof value === 'string' && (SIMULATED_DOM || CSS.supports('font', value)))
      ? (lastValidFont = value as string)
      : undefined,
};
const holds = ([, , width, height]: number[]): boolean => width >= 0 && height >= 0;
const rect = inPixelUnits(vector<Vec4>(4, 'x, y, a width and a height, in pixels', { holds }));
const underlineCode = new LateCode('code for underlines', () => import('../src/labels/underline.js'));

const decoration = keyword('none', 'underline', 'line-through', 'underline line-through', 'line-through underline');
const sides = lengths(4, 'one to four lengths');
const alignment = keyword('start', 'end', 'left', 'center', 'right');

const attributes = {
  ...labelAttributes,
  anchor: { ...labelAttributes.anchor, dirties: LAYOUT },
  font: { kind: font, dirties: LAYOUT, doc: "A CSS `font`. Default: the scene's." },
  size: { kind: length, dirties: LAYOUT, doc: "The height of one em. Default: the font's own pixels." },
  color: { kind: color, dirties: CONTENT | LOOK, doc: "Its colour. Default: the scene's text colour." },
  decoration: { kind: decoration, initial: 'none', dirties: LAYOUT, doc: 'Lines under or through it.' },
  halo: { kind: colorOrNone, dirties: LAYOUT, doc: 'The colour of an outline that sets it off from what is behind.' },
  haloWidth: { kind: length, dirties: LAYOUT, doc: 'How far the halo reaches. Default: an eighth of an em.' },
  background: { kind: colorOrNone, doc: 'The colour of its box.' },
  padding: { kind: sides, initial: [0] as Length[], dirties: LAYOUT, doc: 'Room inside its box, as in CSS.' },
  align: { kind: alignment, initial: 'start', dirties: LAYOUT, doc: 'How its lines line up.' },
  maxWidth: { kind: length, dirties: LAYOUT, doc: 'Longer lines wrap.' },
  rect: { kind: rect, dirties: LAYOUT, doc: 'Lays it out and clips it in this rectangle of the view: x y width height.' },
};

/** The text below a node, less that of other nodes of the scene and of what a page would not show. */
function textOf(element: Element): string {
  let all = '';
  // Not by `instanceof`: the nodes may have been made in another window.
  for (const child of element.childNodes as NodeListOf<HTMLElement>) {
    if (child.nodeType === Node.TEXT_NODE) all += child.textContent;
    else if (child.namespaceURI !== element.namespaceURI) continue;
    else if (child.localName === 'br') all += '\n';
    else if (!(child instanceof D3Node || child.matches('script,style') || hides(child))) all += textOf(child);
  }
  return all;
}

function readChanges(records: MutationRecord[]): void {
  for (const { target } of records) {
    const node = closestNode(target);
    if (node instanceof D3Text) node.invalidate(LAYOUT);
  }
}

const contentObservers = new Observers({ childList: true, characterData: true, subtree: true }, readChanges);
/** A filter makes a watch four times as costly, so only a text that holds elements has this one. */
const hiddenObservers = new Observers({ attributeFilter: ['hidden', 'style'], subtree: true }, readChanges);

/** Anything that `white-space: pre-line` would change, and the blank lines that markup leaves at either end. */
const COLLAPSIBLE = /^ | $|[\t\r\f\n]| {2}/;

/** Draws its text content, in any script and font that the browser has. */
export class D3Text extends withAttributes(D3Node, attributes) {
  /** @internal */
  static readonly feature = textFeature;

  #layout?: TextLayout = undefined;
  #blank = false;

  /** @internal */
  override enter(host: SceneHost, row: number): void {
    super.enter(host, row);
    contentObservers.hold(this);
    host.beforeFlush.add(contentObservers.read).add(hiddenObservers.read);
  }

  /** @internal */
  override leave(): void {
    contentObservers.release(this);
    hiddenObservers.release(this);
    super.leave();
  }

  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, 'dir', 'lang'];
  }

  override attributeChangedCallback(attribute: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(attribute, old, value);
    if (attribute === 'dir' || attribute === 'lang') this.invalidate(LAYOUT);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & TEXT_LAYOUT) {
      this.#layout = undefined;
      this.#layout = this.#layOut();
    }
    if (!(bits & CONTENT)) return;
    const layout = this.#layout;
    const background = visibleOrZero(colorOf(this, 'background') ?? 0);
    if (!layout || (this.#blank && !background)) return this.show(undefined);
    const { size, rect, offset } = this.parsed;
    const pixels = size === null || inPixels(size) || !!rect;
    const unit = this.#unitFor(layout.fontSize);
    const color = colorOf(this, 'color') ?? currentColorOf(this);
    const { width, height, haloWidth } = layout;
    const halo = haloWidth && colorOf(this, 'halo')!;
    const look = labelLook(this.parsed, { layout, width, height, unit, pixels, color, halo, background });
    const corner: Vec2 | null = rect && [rect[0] + offset[0], rect[1] + offset[1]];
    const caption = { fixed: true, anchor: ANCHOR_POINTS['top left'], angle: 0, facing: 'screen', occlude: 'none' } as const;
    this.show(new TextLabel(corner ? { ...look, ...caption, offset: corner } : look));
  }

  /** One of the font's pixels, in CSS pixels or world units. */
  #unitFor(fontSize: number): number {
    const { size, rect } = this.parsed;
    return size === null || (rect && !inPixels(size)) ? 1 : amountOf(size) / fontSize;
  }

  #readText(): string {
    const mixed = this.firstElementChild;
    if (mixed) hiddenObservers.hold(this);
    let text = mixed ? textOf(this) : this.textContent;
    if (COLLAPSIBLE.test(text)) {
      // Not `trim`, which also takes no-break spaces. White space alone stays one space, so that its background shows.
      const collapsed = text.replace(/[ \t\r\f]+/g, ' ').replace(/ ?\n ?/g, '\n');
      text = collapsed.replace(/^[ \n]+|(?<![ \n])[ \n]+$/g, '') || ' ';
    }
    if (text.length > MAX_CHARACTERS && (text.length > MAX_CHARACTERS * 2 || [...text].length > MAX_CHARACTERS)) {
      throw new RangeError(`the limit is ${formatCount(MAX_CHARACTERS)} characters`);
    }
    return text;
  }

  #layOut(): TextLayout | undefined {
    const written = this.#readText();
    this.#blank = written === ' ';
    if (!written || SIMULATED_DOM) return;
    const css = this.parsed.font ?? 'inherit';
    const probe = lease(this, 'font', css, () => probeFont(this.sceneHost!, css)).resource;
    const { font } = probe;
    if (!(this.#unitFor(font.size) * font.size > 0)) return;
    const { size, rect, anchor, align, decoration, haloWidth, padding, maxWidth } = this.parsed;
    const lang = this.closest('[lang]')?.getAttribute('lang') ?? document.documentElement.lang;
    const rtl = this.matches(':dir(rtl)');
    const haloed = alphaOf(colorOf(this, 'halo') ?? 0) > 0;
    const placed = rect && `${anchor} ${this.isSet('anchor')} ${this.isSet('align')}`;
    const underlineGaps = decoration.includes('under') ? underlineCode.use(this, LAYOUT)?.underlineGaps : undefined;
    const inputs = [font, lang, rtl, haloed, placed, size, rect, align, decoration, underlineGaps, haloWidth, padding, maxWidth];
    if (!probe.typesetter?.inputs.every((input, at) => input === inputs[at])) {
      const style = { ...this.#textStyle(font, lang, rtl, haloed), underlineGaps };
      probe.typesetter = { inputs, set: typesetter(style, { loadFonts: probe.loadFonts, wrap, runsOf }) };
    }
    return probe.typesetter.set(written);
  }

  /** Whatever it reads must be among the `inputs` above. */
  #textStyle(font: FontMetrics, lang: string, rtl: boolean, haloed: boolean): TextStyle {
    const { size, rect, anchor, align, decoration, haloWidth, padding, maxWidth } = this.parsed;
    const unit = this.#unitFor(font.size);
    const inWorld = size !== null && !inPixels(size) && !rect;
    const measure = (given: Length): number => amountOf(given) / (inWorld && inPixels(given) ? 1 : unit);
    const [top, right = top, bottom = top, left = right] = padding.map(measure);
    const aligned = { start: +rtl, end: +!rtl, left: 0, center: 0.5, right: 1 }[align];
    const [across, down] = rect && this.isSet('anchor') ? ANCHOR_POINTS[anchor] : [aligned, 0];
    const box: Vec2 | undefined = rect ? [rect[2] / unit, rect[3] / unit] : undefined;
    return {
      font,
      lang,
      direction: rtl ? 'rtl' : 'ltr',
      scalable: size !== null,
      decoration,
      haloWidth: haloed ? (haloWidth === null ? font.size / 8 : measure(haloWidth)) : 0,
      padding: [top, right, bottom, left],
      align: [this.isSet('align') ? aligned : across, down],
      maxWidth: Math.max(Math.min(maxWidth === null ? Infinity : measure(maxWidth), box ? box[0] - left - right : Infinity), 0),
      box,
    };
  }
}

define('d3-text', D3Text);
