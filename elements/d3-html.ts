import { defaultLook, Label } from '../src/labels/label.js';
import type { Vec2 } from '../src/math/types.js';
import { CONTENT } from '../src/scene/changes.js';
import { define, withAttributes } from './core/attributes.js';
import { LateCode } from './core/late-code.js';
import { D3Node } from './core/node.js';
import { ANCHOR_POINTS, pinAttributes } from './labels/attributes.js';
import type { PinLayer } from './labels/pins.js';

/** Until it comes, a pin has no slot, and so is not shown. */
const pinCode = new LateCode('HTML pins', () => import('./labels/pins.js'));
const UNMEASURED: Vec2 = [0, 0];

/** Pins its HTML children to a point in the scene. */
export class D3Html extends withAttributes(D3Node, pinAttributes) {
  /** Its width and height, as last measured. @internal */
  box = UNMEASURED;
  #layer?: PinLayer;

  /** @internal */
  override leave(): void {
    this.#layer?.delete(this);
    this.#layer = undefined;
    super.leave();
  }

  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, 'class'];
  }

  override attributeChangedCallback(attribute: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(attribute, old, value);
    if (attribute === 'class' || attribute === 'style') this.#layer?.syncZIndex(this);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (!(bits & CONTENT)) return;
    if (!this.#layer) (this.#layer = pinCode.use(this)?.pinLayerOf(this.sceneHost!))?.add(this);
    this.showBox();
  }

  /** It has a box of its own. */
  override getBoundingClientRect(): DOMRect {
    return Element.prototype.getBoundingClientRect.call(this);
  }

  /** Nothing draws this content: it is there to be picked and fitted. @internal */
  showBox(): void {
    const [width, height] = this.box;
    const { anchor, offset } = this.parsed;
    this.show(new Label('html', { ...defaultLook(true), width, height, anchor: ANCHOR_POINTS[anchor], offset }));
  }
}

define('d3-html', D3Html);
