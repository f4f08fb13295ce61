// The text of charts, in the page's colour.
import { defaultLook } from '../labels/label.js';
import { TextLabel, type TextLayout, type TextLook } from '../labels/text.js';
import { unfitted } from '../scene/guide-rows.js';

/** The page's text: its colour, and the pixels in an em. */
export interface Ink {
  readonly color: number;
  readonly fontSize: number;
}

/** Ticks are a little fainter than titles. */
export const TICK_INK = 0.85;

export function textOf(layout: TextLayout, look: Partial<TextLook> & Pick<TextLook, 'color'>): TextLabel {
  const { width, height } = layout;
  return unfitted(new TextLabel({ ...defaultLook(true), halo: 0, background: 0, layout, width, height, ...look }));
}
