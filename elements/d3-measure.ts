import { keyword } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Tool, type Tools } from './tools/element.js';
import { figureAttributes } from './tools/figure-attributes.js';
import type { Tool } from './tools/tool.js';

const attributes = {
  mode: { kind: keyword('distance', 'angle', 'diameter'), initial: 'distance', doc: 'What clicks measure.' },
  ...figureAttributes,
  unit: { ...figureAttributes.unit, doc: 'Text after a length. Its angles are always in degrees.' },
};

/** While it is not hidden, clicks on the scene measure it, with snapping. Each result is a `d3-measure` event. */
export class D3Measure extends withAttributes(D3Tool, attributes) {
  /** @internal */
  override createTool(tools: Tools): Tool {
    return new tools.Measure(this);
  }
}

define('d3-measure', D3Measure);
