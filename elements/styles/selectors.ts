// Just enough of selectors to ask the browser which elements a rule may reach. Where it cannot tell, it answers with more.

/** The same text, with escapes and all that is in quotes or brackets blanked, so that a search finds only the top level. */
function topLevelOf(selector: string): string {
  let depth = 0;
  return selector
    .replace(/\\[\da-f]+ |\\.|"(\\.|[^"\\])*"/g, (text) => '_'.repeat(text.length))
    .replace(/./gs, (letter) => (('(['.includes(letter) ? depth++ : ')]'.includes(letter) ? --depth : depth) ? '_' : letter));
}

/** The selectors of a list, each as `matches` takes it. Those for pseudo-elements are left out. */
export function splitSelectors(list: string): string[] {
  return [...topLevelOf(list).matchAll(/[^,]+/g)].flatMap(({ 0: top, index }) => {
    const selector = list.slice(index, index + top.length).trim();
    const [, name, argument] = /::(\w+)(\(_*\))?/.exec(top) ?? [];
    if (name === 'slotted') return selector.split('::slotted(')[1].slice(0, argument.length - 2);
    return name === 'part' ? '[part]' : name ? [] : selector.replace(/^[>+~]/, '* $&');
  });
}

/** The top level of the last compound, which tests the element itself. */
export const subjectOf = (selector: string): string =>
  topLevelOf(selector)
    .split(/[ >+~]/)
    .at(-1)!;

/** Most selectors need a class, and most shapes have none: one test then rules them all out. */
export function joinSelectors(selectors: Iterable<string>): string {
  const [classed, others]: string[][] = [[], []];
  for (const each of selectors) (subjectOf(each).includes('.') ? classed : others).push(each);
  return [classed.length && `[class]:is(${classed})`, others.length && `:is(${others})`].filter(Boolean).join();
}

/** Every selector holds this text. */
export const ANY = '';
/** What it matches depends on siblings or descendants. */
export const STRUCTURAL = /[+~]|:(has|empty|nth-|first-|last-|only-)/;
/** What it matches depends on the state of a shape. */
export const SHAPE_STATE = /:state\((hover|active|focus)\)/;
/** What it matches depends on a state that no attribute shows, such as `:hover` or `:checked`. */
export const PAGE_STATE =
  /(?<!\\):(?!is|where|not|root|host|scope|has|empty|nth-|first-|last-|only-|state\((hover|active|focus)\))/;
