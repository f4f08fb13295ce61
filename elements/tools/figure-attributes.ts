import { CONTENT, LOOK } from '../../src/scene/changes.js';
import { positive, text } from '../../src/values/kinds.js';
import { color } from '../core/colors.js';

/** How a dimension or a measure writes its figure. */
export const figureAttributes = {
  unit: { kind: text, doc: 'Text after the figure. Default: ° for an angle.' },
  factor: { kind: positive, initial: 1, doc: 'Multiplies the figure, as 1000 turns metres into millimetres.' },
  format: { kind: text, doc: 'How the figure is written: a d3-format specifier. Default: up to five digits.' },
  color: { kind: color, dirties: CONTENT | LOOK, doc: "The colour of its lines and figure. Default: the scene's text colour." },
};
