// What elements say of style outside any sheet: inline styles, scripts' keyframes, and variables in attributes.
import { PROPERTIES } from './properties.js';
import { type Declarations, declarationsIn } from './sheets.js';
import { variablesIn } from './variables.js';

export class InlineStyles {
  readonly byElement = new Map<Element, Declarations>();
  /** Our properties that were ever set so, and the variables that they used. */
  readonly names = new Set<string>();
  readonly attributeVariables = new Set<string>();
  /** Either set has grown since this was cleared. */
  grown = false;
  #lastAttribute = '';

  /** True if an element's inline style has changed in a way that matters. */
  read(element: Element): boolean {
    const text = element.getAttribute('style');
    const before = this.byElement.get(element);
    if (!text && !before) return false;
    const declarations = new Map(declarationsIn(text ?? ''));
    // An inline `display: none` is heard as an attribute, and needs no computed style.
    declarations.delete('display');
    if (`${[...(before ?? [])]}` === `${[...declarations]}`) return false;
    if (declarations.size) this.byElement.set(element, declarations);
    else this.byElement.delete(element);
    this.noteDeclarations(declarations);
    return true;
  }

  noteDeclarations(declarations: Iterable<[string, unknown]>): void {
    for (const [name, value] of declarations)
      if (PROPERTIES.has(name)) this.#note(this.names, [name, ...variablesIn(`${value}`)]);
  }

  noteAttribute(text: string): void {
    if (text !== this.#lastAttribute) this.#note(this.attributeVariables, variablesIn((this.#lastAttribute = text)));
  }

  #note(known: Set<string>, names: readonly string[]): void {
    const { size } = known;
    for (const name of names) known.add(name);
    this.grown ||= known.size > size;
  }
}
