// A build plugin that removes what a JavaScript minifier cannot: spare text and long local names in shaders, white space in style sheets, and the attributes' documentation.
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

const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];
/** A `${…}` that is not plainly a number, and so may be code that names a variable. */
const SPLICED_CODE = /\0(?!u\b|\.0\b)/;

/** One function, from its parameters on, with a letter for each of its own variables. */
function renameLocals(text) {
  const tokens = text.match(/[\p{L}\p{N}_]+|[^]/gu);
  const unused = LETTERS.filter((letter) => !tokens.some((token, at) => token === letter && tokens[at - 1] !== '.'));
  const scopes = [new Map()];
  const body = tokens.indexOf('{');
  // A name is in scope only once its declaration has ended: `let step = step(a, b);` calls the built-in.
  let declared;
  const renamed = tokens.map((token, at) => {
    if (at < body ? tokens[at + 1] === ':' : ['let', 'var'].includes(tokens[at - 2]) && tokens[at - 1] === ' ') {
      declared = [token, unused.shift() ?? token];
      if (at < body) scopes[0].set(...declared);
      return declared[1];
    }
    if (token === '{') scopes.push(new Map(scopes.at(-1)));
    else if (token === '}') scopes.pop();
    else if (token === ';' && declared) scopes.at(-1).set(...declared);
    if ('{;'.includes(token)) declared = undefined;
    return (at > body && tokens[at - 1] !== '.' && scopes.at(-1).get(token)) || token;
  });
  return renamed.join('');
}

/** Shortens the variables of the functions that lie whole in shrunk WGSL, with no code spliced into them. */
export function shortenLocals(text) {
  let result = '';
  let done = 0;
  for (const { 0: head, index } of text.matchAll(/\bfn [\w\0]+(?=\()/g)) {
    const start = index + head.length;
    let end = text.indexOf('{', start) + 1;
    let depth = 1;
    while (end && depth && end < text.length) depth += { '{': 1, '}': -1 }[text[end++]] ?? 0;
    if (depth || SPLICED_CODE.test(text.slice(start, end))) continue;
    result += text.slice(done, start) + renameLocals(text.slice(start, end));
    done = end;
  }
  return result + text.slice(done);
}

function shrinkTemplate(edited, { quasis, expressions, start, end }) {
  const parts = shortenLocals(shrinkWgsl(quasis.map((quasi) => quasi.value.cooked).join(HOLE))).split(HOLE);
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
    TaggedTemplateExpression({ tag, quasi: { start, end, expressions } }) {
      if (tag.name === 'css' && !expressions.length)
        edited.update(start, end, code.slice(start, end).replace(/(?<=[{};:,`])\s+|\s+(?=[{}])/g, ''));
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
  transform: { filter: { id: /\.ts$/, code: /\/\* wgsl \*\/|\bdoc:|\bcss`/ }, handler: shrinkSource },
});
