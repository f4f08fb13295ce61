import { transform } from '../src/math/affine.js';
import { sizeOfSpan, type Span } from '../src/math/span.js';
import { ORIGIN } from '../src/math/vectors.js';
import { text, vector3 } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Node } from './core/node.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { toolCode } from './tools/code.js';
import { figureAttributes } from './tools/figure-attributes.js';
import type { Dimension } from './tools/measure/dimension.js';

const attributes = {
  from: { kind: vector3, initial: ORIGIN, doc: 'Where it starts, in its own space.' },
  to: { kind: vector3, initial: ORIGIN, doc: 'Where it ends.' },
  via: { kind: vector3, doc: 'Makes it the angle between `from` and `to` at this point.' },
  offset: { kind: vector3, initial: ORIGIN, doc: 'Sets it off by this vector, with extension lines.' },
  symbol: { kind: text, doc: 'Text before the figure, such as Ø or R.' },
  ...figureAttributes,
};

/** A length or an angle, drawn over the scene with arrows and a figure. It is not picked or fitted. */
export class D3Dimension extends withAttributes(D3Node, attributes) {
  #dimension?: Dimension;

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
  override commit(bits: number): void {
    super.commit(bits);
    const tools = !SIMULATED_DOM && toolCode.use(this);
    if (tools) (this.#dimension ??= new tools.Dimension(this)).update();
  }

  /** @internal */
  override leave(): void {
    this.#dimension?.destroy();
    this.#dimension = undefined;
    super.leave();
  }
}

define('d3-dimension', D3Dimension);
