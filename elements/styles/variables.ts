// `var()` in attributes. Here `currentColor` is one more variable, named `color`.

export const HAS_VARIABLE = /var\(|currentcolor/i;

export const variablesIn = (text: string): string[] =>
  Array.from(text.matchAll(/--[^\s,:;()]+|currentcolor|light-dark/gi), ([name]) =>
    name[0] === '-' ? name : name[0] === 'l' ? 'color-scheme' : 'color',
  );

/** The text with an element's values in place of its variables. Empty if one is undefined and has no fallback. */
export function substitute(text: string, style: CSSStyleDeclaration): string {
  for (let match; (match = /var\(\s*([^\s,)]*)\s*,?/i.exec(text));) {
    const fallbackStart = match.index + match[0].length;
    let end = fallbackStart;
    for (let depth = 0; end < text.length && (depth || text[end] !== ')'); end++)
      depth += +(text[end] === '(') - +(text[end] === ')');
    const value = (style.getPropertyValue(match[1]) || text.slice(fallbackStart, end)).trim();
    // A variable's value can hold `var(` only inside a string, where this would never end.
    if (!value || /["']/.test(value)) return '';
    text = text.slice(0, match.index) + value + text.slice(end + 1);
  }
  return text.replace(/currentcolor/gi, () => style.color);
}
