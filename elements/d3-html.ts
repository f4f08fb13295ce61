import { css } from 'lit';
import { loadWhenUsed, paintKind } from '../gpu/painter.js';
import { Label } from '../src/labels/label.js';
import { CONTENT } from '../src/scene/changes.js';
import { define, withAttributes } from './core/attributes.js';
import type { SceneHost } from './core/host.js';
import { D3Node } from './core/node.js';
import { ANCHOR_POINTS, pinAttributes } from './labels/attributes.js';
import type { Pin, Pins, Place } from './labels/pins.js';
import { sightOf } from './labels/sight.js';

const styles = css`
  :host {
    position: fixed;
    top: 0;
    left: 0;
    width: max-content;
    pointer-events: auto;
  }
  :host(:state(placed)) {
    visibility: visible;
  }
  :host(:state(occluded)) {
    visibility: hidden;
  }
`;

const PARKED = 'translate: -1e6px !important';
const STATES = ['placed', 'occluded'] as const;

/** What places them is loaded on first use. */
let pinsOf: ((host: SceneHost) => Pins) | undefined;
const awaitingPins = new Set<Pin>();

/** Pins its HTML children to a point in the scene. */
export class D3Html extends withAttributes(D3Node, pinAttributes) implements Pin {
  private readonly states = this.attachInternals().states;
  /** Its place is a rule of its own, which leaves the `style` attribute to the page. */
  private readonly placing: CSSStyleDeclaration;
  private last = { rule: '', translate: '', placed: false, occluded: false };
  box = [0, 0];

  constructor() {
    super();
    const root = this.attachShadow({ mode: 'open' });
    const sheet = new CSSStyleSheet();
    this.placing = (sheet.cssRules[sheet.insertRule(':host {}')] as CSSStyleRule).style;
    root.adoptedStyleSheets = [styles.styleSheet!, sheet];
    root.append(document.createElement('slot'));
  }

  override enter(host: SceneHost, row: number): void {
    super.enter(host, row);
    sightOf(host);
    (pinsOf?.(host) ?? awaitingPins).add(this);
  }

  override leave(): void {
    (pinsOf?.(this.sceneHost!) ?? awaitingPins).delete(this);
    this.pinTo(null, 0);
    super.leave();
  }

  override commit(bits: number): void {
    super.commit(bits);
    if (bits & CONTENT) this.showBox();
  }

  /** Nothing draws this content: it is there to be picked and fitted. */
  private showBox(): void {
    const [width, height] = this.box;
    const { anchor, offset } = this.values;
    const placing = { width, height, unit: 1, pixels: true, anchor: ANCHOR_POINTS[anchor], offset, angle: 0 };
    this.show(new Label('html', { ...placing, facing: 'screen', occlude: 'anchor', declutter: false, priority: 0 }));
  }

  measure(): void {
    const { offsetWidth, offsetHeight, box } = this;
    if (offsetWidth === box[0] && offsetHeight === box[1]) return;
    this.box = [offsetWidth, offsetHeight];
    this.showBox();
    if (this.last.rule === PARKED) this.requestFrame();
  }

  pinTo(place: Place | null, level: number): void {
    const { anchor, offset } = this.values;
    let rule = 'display: none !important';
    let translate = '';
    if (place?.away) rule = `${PARKED}; visibility: hidden !important`;
    else if (place?.farOut) rule = PARKED;
    else if (place) {
      // Whole device pixels keep its text crisp.
      const shift = (at: number, axis: number): string =>
        `round(${(at + offset[axis]).toFixed(2)}px - ${ANCHOR_POINTS[anchor][axis] * 100}%, ${1 / devicePixelRatio}px)`;
      translate = `${shift(place.x, 0)} ${shift(place.y, 1)}`;
      rule = `z-index: ${level}; opacity: ${place.opacity}`;
    }
    const { last, placing, states } = this;
    const now = (this.last = { rule, translate, placed: !!place, occluded: !!place?.occluded });
    // Each write costs the browser a new style for the element.
    if (rule !== last.rule) placing.cssText = translate ? `${rule}; translate: ${translate}` : rule;
    else if (translate !== last.translate) placing.translate = translate;
    for (const state of STATES) if (now[state] !== last[state]) states[now[state] ? 'add' : 'delete'](state);
  }
}

loadWhenUsed('html', async () => {
  ({ pinsOf } = await import('./labels/pins.js'));
  for (const pin of awaitingPins) pinsOf(pin.sceneHost!).add(pin);
  awaitingPins.clear();
});
paintKind('html', class {});
define('d3-html', D3Html);
