// The words of charts and tools: measured in the scene's font.
import type { Ink } from '../../src/charts/ink.js';
import type { TextLayout } from '../../src/labels/text.js';
import { type FontMetrics, type TextStyle, typesetter } from '../../src/labels/typeset.js';
import { CONTENT } from '../../src/scene/changes.js';
import { currentColorOf } from '../core/colors.js';
import { lease } from '../core/leases.js';
import type { D3Node } from '../core/node.js';
import { probeFont } from './fonts.js';
import { runsOf, wrap } from './html-layout.js';

/** Tighter than a page's lines mostly are, so that more ticks fit. */
const LINE_HEIGHT = 1.1;
/** Longer text is cut short: no chart has room for it. */
const MAX_CHARACTERS = 200;

export interface Lettering extends Ink {
  set(text: string): TextLayout;
}

/** `halo`, `padding` and `maxWidth` are in ems. The element commits its CONTENT again when the font or the colour changes. */
export function letteringOf(element: D3Node, { halo = 0, padding = 0, maxWidth = Infinity } = {}): Lettering {
  const probe = lease(element, 'font', 'inherit', () => probeFont(element.sceneHost!, 'inherit'), CONTENT).resource;
  const { size } = probe.font;
  const lineHeight = Math.round(size * LINE_HEIGHT);
  const font: FontMetrics = { ...probe.font, key: `${probe.font.key} chart`, lineHeight, cssLineHeight: `${lineHeight}px` };
  const style: TextStyle = {
    font,
    lang: element.closest('[lang]')?.getAttribute('lang') ?? '',
    // Numbers keep their sign on the left in any script.
    direction: 'ltr',
    scalable: true,
    decoration: 'none',
    haloWidth: halo * size,
    padding: [1, 2, 1, 2].map((times) => Math.round(padding * size * times)),
    align: [0, 0],
    maxWidth: maxWidth * size,
  };
  const set = typesetter(style, { loadFonts: probe.loadFonts, wrap, runsOf });
  return {
    color: currentColorOf(element),
    fontSize: size,
    set: (text) => set(text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS).toWellFormed()}…` : text),
  };
}
