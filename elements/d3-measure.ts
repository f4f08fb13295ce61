import { keyword } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Node } from './core/node.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { toolCode } from './tools/code.js';
import { figureAttributes } from './tools/figure-attributes.js';
import type { Measure } from './tools/measure/measure.js';

const attributes = {
  mode: { kind: keyword('distance', 'angle', 'diameter'), initial: 'distance', doc: 'What clicks measure.' },
  ...figureAttributes,
};

/** While it is not hidden, clicks on the scene measure it, with snapping. Each result is a `d3-measure` event. */
export class D3Measure extends withAttributes(D3Node, attributes) {
  #measure?: Measure;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const tools = !SIMULATED_DOM && toolCode.use(this);
    if (tools) (this.#measure ??= new tools.Measure(this)).update();
  }

  /** @internal */
  override leave(): void {
    this.#measure?.destroy();
    this.#measure = undefined;
    super.leave();
  }
}

define('d3-measure', D3Measure);
