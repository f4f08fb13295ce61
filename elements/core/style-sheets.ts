// A constructed style sheet works only in the document that made it, and a shadow root that moves to another loses its sheets.
import type { CSSResultOrNative } from 'lit';
import { memoize } from '../../gpu/memoize.js';

export function createSheet(document: Document, text: string): CSSStyleSheet {
  const sheet = new document.defaultView!.CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

export const sheetOf = memoize((document: Document, style: CSSResultOrNative) =>
  createSheet(document, 'cssText' in style ? style.cssText : Array.from(style.cssRules, (rule) => rule.cssText).join('')),
);

/** Gives a root those of the styles that it lacks, ahead of any that the page gave it. */
export function adoptStyles(root: ShadowRoot, styles: readonly CSSResultOrNative[]): void {
  const adopted = root.adoptedStyleSheets;
  // A document with no window shows nothing.
  if (!root.ownerDocument.defaultView) return;
  const missing = styles.map((style) => sheetOf(root.ownerDocument, style)).filter((sheet) => !adopted.includes(sheet));
  if (missing.length) root.adoptedStyleSheets = [...missing, ...adopted];
}
