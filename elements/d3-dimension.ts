import { transform } from '../src/math/affine.js';
import { sizeOfSpan, type Span } from '../src/math/span.js';
import { ORIGIN } from '../src/math/vectors.js';
import { text, vector3 } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Tool, type Tools } from './tools/element.js';
import { figureAttributes } from './tools/figure-attributes.js';
import type { Tool } from './tools/tool.js';

const attributes = {
  from: { kind: vector3, initial: ORIGIN, doc: 'Where it starts, in its own space.' },
  to: { kind: vector3, initial: ORIGIN, doc: 'Where it ends.' },
  via: { kind: vector3, doc: 'Makes it the angle between `from` and `to` at this point.' },
  offset: { kind: vector3, initial: ORIGIN, doc: 'Sets it off by this vector, with extension lines.' },
  symbol: { kind: text, doc: 'Text before the figure, such as Ø or R.' },
  ...figureAttributes,
};

/** A length or an angle, drawn over the scene with arrows and a figure. It is not picked or fitted. */
export class D3Dimension extends withAttributes(D3Tool, attributes) {
  /** Its figure: the length in world units, or the angle in degrees, times `factor`. @public */
  get value(): number {
    return sizeOfSpan(this.spanIn(this.worldAffine)) * this.parsed.factor;
  }

  /** @internal */
  spanIn(world: Float64Array, at = 0): Span {
    const { from, to, via } = this.parsed;
    return { from: transform(world, at, from), to: transform(world, at, to), via: via && transform(world, at, via) };
  }

  /** @internal */
  override createTool(tools: Tools): Tool {
    return new tools.Dimension(this);
  }
}

define('d3-dimension', D3Dimension);
