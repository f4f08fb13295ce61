import { CONTENT, LOOK } from '../src/scene/changes.js';
import { text } from '../src/values/kinds.js';
import { ticks } from './charts/axis-attributes.js';
import type { Legend } from './charts/legend.js';
import { define, withAttributes } from './core/attributes.js';
import { color } from './core/colors.js';
import { dataAttributes } from './core/data-attributes.js';
import { instanceCode } from './core/late-features.js';
import { D3Node } from './core/node.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { dataCode } from './data/code.js';
import { pinAttributes } from './labels/attributes.js';

const attributes = {
  for: { kind: dataAttributes.colormap.kind, doc: 'The colormap that it explains.' },
  anchor: {
    ...pinAttributes.anchor,
    initial: 'right',
    doc: 'The side or corner of the view that it sits at. Unset, it moves to the bottom of a tall view.',
  },
  format: { kind: text, doc: 'How its numbers are written: a d3-format specifier.' },
  ticks: { kind: ticks, doc: 'About how many ticks it has, or `value:text` pairs split by commas, which also name swatches.' },
  unknownLabel: {
    kind: text,
    initial: 'No data',
    doc: "Names the swatch of its colormap's `unknown` colour. `none` leaves it out.",
  },
  color: { kind: color, dirties: CONTENT | LOOK, doc: "The colour of its text. Default: the scene's." },
};

/** A colour bar, or swatches, for a colormap. It is part of the picture, at a side or corner of the view. */
export class D3Legend extends withAttributes(D3Node, attributes) {
  /** Its bar and swatches are billboards. @internal */
  static readonly feature = instanceCode;

  #legend?: Legend;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const charts = !SIMULATED_DOM && dataCode.use(this);
    if (charts && bits & (CONTENT | LOOK)) (this.#legend ??= new charts.Legend(this)).update();
  }

  /** @internal */
  override leave(): void {
    this.#legend?.destroy();
    this.#legend = undefined;
    super.leave();
  }
}

define('d3-legend', D3Legend);
