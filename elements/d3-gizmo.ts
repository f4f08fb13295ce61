import { keyword, type Kind, positive } from '../src/values/kinds.js';
import { listedText } from '../src/values/numbers.js';
import { define, withAttributes } from './core/attributes.js';
import { reference } from './core/references.js';
import { D3Tool, type Tools } from './tools/element.js';
import type { Tool } from './tools/tool.js';

/** One or more words of a pattern, which read back with a space between. */
const words = (pattern: RegExp, expected: string): Kind<string> => ({
  type: 'text',
  expected,
  read(value) {
    const text = listedText(value).toLowerCase();
    return /\w/.test(text.replace(pattern, '')) ? undefined : text.match(pattern)?.join(' ');
  },
});

const attributes = {
  for: { kind: reference, doc: 'The shape, group, model, part or light that it changes.' },
  mode: {
    kind: words(/\b(move|rotate|scale)\b|^\W*clip\W*$/g, 'any of move, rotate and scale, or else clip'),
    initial: 'move',
    doc: 'Any of `move`, `rotate` and `scale`; or `clip`, for a section plane or box.',
  },
  axes: { kind: words(/[xyz]/g, 'any of x, y and z'), initial: 'x y z', doc: 'The axes that it has handles for.' },
  space: {
    kind: keyword('world', 'local'),
    initial: 'world',
    doc: "Whose axes it moves and turns by: the world's or its target's.",
  },
  step: { kind: positive, doc: 'Changes come in multiples of this: a length, degrees, or an amount of scale.' },
};

/** Handles that move, turn, scale or cut another element. It fires `input` during a change, and `change` after it. */
export class D3Gizmo extends withAttributes(D3Tool, attributes) {
  /** @internal */
  override createTool(tools: Tools): Tool {
    return new tools.Gizmo(this);
  }
}

define('d3-gizmo', D3Gizmo);
