import type { Setting } from './typeset.js';

let ruler: HTMLElement | undefined;

/** A hidden block that holds the text until the task ends. */
export function rulerWith(text: string, { font, lang, direction, scalable }: Setting, width?: number): HTMLElement {
  ruler ??= document.createElement('div');
  if (!ruler.isConnected) queueMicrotask(() => ruler!.remove());
  ruler.style.all = 'initial';
  Object.assign(ruler.style, {
    position: 'fixed',
    visibility: 'hidden',
    font: font.css,
    lineHeight: font.lineHeight,
    direction,
    textRendering: scalable ? 'geometricPrecision' : 'auto',
    whiteSpace: 'pre-line',
    width: width === undefined ? 'max-content' : `${width}px`,
  });
  Object.assign(ruler, { lang, textContent: text });
  if (!ruler.isConnected) document.documentElement.append(ruler);
  return ruler;
}
