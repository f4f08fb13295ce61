// Draws laid-out text on a canvas, with its rules.
import type { Context2D, TextLayout, TextLine } from '../../src/labels/text.js';
import type { Vec4 } from '../../src/math/types.js';

const COLORFUL = /\p{Emoji_Presentation}|\p{Extended_Pictographic}(?<![©®™])|\ufe0f|\u20e3/u;

/** Whether it may hold glyphs with colours of their own. */
export const isColorful = ({ lines }: TextLayout): boolean =>
  lines.some(({ runs }) => runs.some(([text]) => COLORFUL.test(text)));

function rule(target: Context2D, layout: TextLayout, line: TextLine, halo: boolean, area: Vec4, density: number): void {
  const { ruleOffsets, ruleThickness, font } = layout;
  const snap = snapping(font.scalable, density);
  const [x, y] = [snap(line.x), snap(line.y)];
  for (const drop of ruleOffsets) {
    const gaps = (drop > 0 && layout.underlineGaps?.(layout, line, area[0] - x, area[2] - x)) || [];
    let from = 0;
    for (const [start, end] of [...gaps.map((gap) => gap.map(snap)), [line.width]]) {
      const to = Math.min(start, line.width);
      if (to > from) target[halo ? 'strokeRect' : 'fillRect'](x + from, y + snap(drop), to - from, snap(ruleThickness));
      from = Math.max(from, end);
    }
  }
}

const snapping = (scalable: boolean, density: number) => (value: number) =>
  scalable ? value : Math.round(value * density) / density;

/** Fills what is within an area, or strokes its halo, on a canvas that has its font. A pixel of its own is `density` of the canvas. */
export function drawText(target: Context2D, layout: TextLayout, halo: boolean, area: Vec4, density: number): void {
  const { lines, font, fontSize, haloWidth, ruleOffsets } = layout;
  if (halo) Object.assign(target, { lineWidth: haloWidth * 2, lineJoin: 'round' });
  const snap = snapping(font.scalable, density);
  const slack = fontSize * 3 + haloWidth;
  for (const line of lines) {
    if (line.y < area[1] - slack || line.y > area[3] + slack) continue;
    for (const run of line.runs) target[halo ? 'strokeText' : 'fillText'](run[0], snap(line.x) + run[1], snap(line.y));
    if (ruleOffsets.length) rule(target, layout, line, halo, area, density);
  }
}
