import { CONTENT, LOOK } from '../src/scene/changes.js';
import { createGrid } from '../src/scene/grid.js';
import { positive } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { color } from './core/colors.js';
import { effectsCode } from './core/late-features.js';
import { D3Node } from './core/node.js';

const attributes = {
  step: { kind: positive, doc: 'The distance between its lines. Default: powers of ten that follow the zoom.' },
  color: { kind: color, dirties: LOOK, doc: 'The colour of its lines. Default: a translucent grey.' },
};

/** An endless grid in its XZ plane. It is not picked or fitted. */
export class D3Grid extends withAttributes(D3Node, attributes) {
  /** @internal */
  static readonly feature = effectsCode;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & CONTENT) this.show(createGrid(this.parsed.step));
  }
}

define('d3-grid', D3Grid);
