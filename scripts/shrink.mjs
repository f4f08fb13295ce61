// A build plugin that removes what a JavaScript minifier cannot: spare text in shaders, and the attributes' documentation.
import MagicString from 'magic-string';
import { parseAst, Visitor } from 'vite';

/** Stands for a template's `${…}` while its text is shrunk. */
const HOLE = '\0';
const WORD = /[\p{L}\p{N}_.]/u;
const OPERATOR = /[-+*/%<>=!&|^~]/;

/** WGSL without comments, and with only the white space that keeps two tokens apart. */
export function shrinkWgsl(text) {
  return text.replace(/(?:\s|\/\/.*|\/\*[^]*?\*\/)+/g, (gap, start) => {
    const sides = [text[start - 1] ?? HOLE, text[start + gap.length] ?? HOLE];
    // What is spliced in may end in a comment, or be a page's own code whose lines are counted.
    if (sides.includes(HOLE)) return gap.includes('\n') ? '\n' : ' ';
    return [WORD, OPERATOR].some((kind) => sides.every((side) => kind.test(side))) ? ' ' : '';
  });
}

function shrinkTemplate(edited, { quasis, expressions, start, end }) {
  const parts = shrinkWgsl(quasis.map((quasi) => quasi.value.cooked).join(HOLE)).split(HOLE);
  // A comment with a `${…}` in it has to stay.
  if (parts.length !== quasis.length) return;
  parts.forEach((part, index) => {
    const [before, after] = [expressions[index - 1], expressions[index]];
    const text = (before ? '}' : '`') + part.replace(/[\\`$]/g, '\\$&') + (after ? '${' : '`');
    edited.update(before?.end ?? start, after?.start ?? end, text);
  });
}

const isText = (node) => node.type === 'TemplateLiteral' || typeof node.value === 'string' || (node.left && isText(node.left));

export function shrinkSource(code) {
  const edited = new MagicString(code);
  new Visitor({
    TemplateLiteral(node) {
      if (code.slice(0, node.start).trimEnd().endsWith('/* wgsl */')) shrinkTemplate(edited, node);
    },
    ObjectExpression({ properties, end }) {
      const index = properties.findIndex(({ key, value }) => key?.name === 'doc' && isText(value));
      if (index >= 0) edited.remove(properties[index].start, properties[index + 1]?.start ?? end - 1);
    },
  }).visit(parseAst(code, { lang: 'ts' }));
  return { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) };
}

/** @returns {import('vite').Plugin} */
export const shrink = () => ({
  name: 'shrink',
  enforce: 'pre',
  transform: { filter: { id: /\.ts$/, code: /\/\* wgsl \*\/|\bdoc:/ }, handler: shrinkSource },
});
