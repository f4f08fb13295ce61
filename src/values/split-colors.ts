/** Digits and small letters, which are most of any list. */
const isPlain = (code: number): boolean => (code >= 48 && code <= 57) || (code >= 97 && code <= 122);

/** Splits at spaces and commas outside parentheses. JSON's brackets and quotes count as spaces. */
export function splitColors(list: string): string[] {
  const colors: string[] = [];
  let depth = 0;
  let start = 0;
  for (let at = 0; at <= list.length; at++) {
    const letter = list[at];
    if (letter === '(') depth++;
    else if (letter === ')') depth--;
    else if (at === list.length || (depth === 0 && !isPlain(list.charCodeAt(at)) && /[\s,;[\]"']/.test(letter))) {
      if (at > start) colors.push(list.slice(start, at));
      start = at + 1;
    }
  }
  return colors;
}
