import { CONTENT, LOOK, STYLE, TRANSFORM } from '../src/scene/changes.js';
import { HIDDEN } from '../src/scene/store.js';
import { text } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { POSE } from './core/dirty.js';
import type { D3Node } from './core/node.js';
import { D3Surface } from './core/shape.js';
import { hides, unwatchWrapper, watchWrapper } from './core/wrappers.js';
import './d3-model.js';
import type { D3Model } from './d3-model.js';

const attributes = {
  name: { kind: text, doc: "One of the model's `parts`, or a node's `id`. With neither this nor `type`, it stands for nothing." },
  type: { kind: text, doc: 'With no `name`, it stands for every node of this type.' },
};

/** One node of the `<d3-model>` around it. It recolours, hides or moves that node and gets its events. Its children follow the node. */
export class D3Part extends withAttributes(D3Surface, attributes) {
  /** The nearest node above it in the DOM. Its row goes into the model's own tree, and is in none until that has loaded. */
  #above?: D3Node = undefined;
  #wrappers: Element[] = [];
  readonly #wrapperChanged = (): void => this.invalidate(LOOK);
  #model?: D3Model = undefined;
  /** With `type`: a row at each node of that type, which mirrors its own. @internal */
  mirrorRows?: number[] = undefined;

  /** @internal */
  override get storeRows(): number[] {
    return [this.storeRow, ...(this.mirrorRows ?? [])];
  }

  /** @internal */
  override placeItself(above: D3Node | undefined, wrappers: Element[] = []): void {
    this.#above = above;
    for (const wrapper of this.#wrappers) unwatchWrapper(wrapper, this.#wrapperChanged);
    for (const wrapper of (this.#wrappers = wrappers)) watchWrapper(wrapper, this.#wrapperChanged);
    this.invalidate(CONTENT | LOOK);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & LOOK && this.#wrappers.some(hides)) this.sceneHost!.store.ownFlags[this.storeRow] |= HIDDEN;
    if (bits & CONTENT) {
      this.#detach();
      const above = this.#above;
      // The model may be of another copy of the library, and so of another class.
      this.#model = above instanceof D3Part ? above.#model : above && 'partElements' in above ? (above as D3Model) : undefined;
      if (!this.#model) throw new Error('it is not a child of a <d3-model>, so it is not drawn');
      (this.#model.partElements ??= new Set()).add(this);
      this.#model.controller?.attach(this);
    }
    if (this.mirrorRows) this.#model!.controller!.typedParts!.mirror(this);
    if (bits & (LOOK | STYLE)) this.#model?.controller?.overrideMaterials(this);
    // It may be a joint of a skin.
    if (bits & TRANSFORM && this.#model?.controller?.instance.skinned) this.#model.invalidate(POSE);
  }

  /** @internal */
  override leave(): void {
    this.#detach();
    this.#model = undefined;
    this.placeItself(undefined);
    super.leave();
  }

  /** @internal */
  override partAt(row: number): { name: string | null; element?: D3Node } {
    return this.#model?.controller?.partAt(row, this) ?? { name: null };
  }

  #detach(): void {
    this.#model?.partElements?.delete(this);
    this.#model?.controller?.detach(this);
  }
}

define('d3-part', D3Part);
