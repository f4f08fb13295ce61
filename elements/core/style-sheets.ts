// A constructed style sheet works only in the document that made it, and a shadow root that moves to another loses its sheets.
import type { CSSResultOrNative } from 'lit';
import { cached } from '../../src/math/arrays.js';

export function createSheet(document: Document, text: string): CSSStyleSheet {
  const sheet = new document.defaultView!.CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

const sheets = new WeakMap<Document, Map<CSSResultOrNative, CSSStyleSheet>>();

export function sheetOf(document: Document, style: CSSResultOrNative): CSSStyleSheet {
  const textOf = (): string => ('cssText' in style ? style.cssText : Array.from(style.cssRules, (rule) => rule.cssText).join(''));
  return cached(
    cached(sheets, document, () => new Map()),
    style,
    () => createSheet(document, textOf()),
  );
}

/** Gives a root those of the styles that it lacks, ahead of any that the page gave it. */
export function adoptStyles(root: ShadowRoot, styles: readonly CSSResultOrNative[]): void {
  const adopted = root.adoptedStyleSheets;
  // A document with no window shows nothing.
  if (!root.ownerDocument.defaultView) return;
  const missing = styles.map((style) => sheetOf(root.ownerDocument, style)).filter((sheet) => !adopted.includes(sheet));
  if (missing.length) root.adoptedStyleSheets = [...missing, ...adopted];
}
