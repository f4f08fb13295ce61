// Highlights the hovered shape and the keyboard's shape.
import { project, type View } from '../../src/camera/view.js';
import { cornersOf } from '../../src/math/boxes.js';
import { boxAround } from '../../src/picking/highlight.js';
import { WHITE } from '../../src/values/color.js';
import { resolveColor } from '../core/colors.js';
import type { Input } from './input.js';

export const HIGHLIGHT_COLOR = 'var(--d3-highlight, #f90)';
/** Pixels between a shape and its focus rectangle. */
const GAP = 8;

export class Highlighter {
  /** Not everything can have a selection outline, and the keyboard's shape must always show. */
  readonly focusRectangle = Object.assign(document.createElement('div'), { hidden: true, part: 'focus' });
  /** What the view's highlight was made from. */
  #key = '';

  constructor(readonly input: Input) {
    input.view.beforeFrame.add(() => this.#update());
    input.view.afterFrame.add((view) => this.#placeRectangle(view));
  }

  #update(): void {
    const { host, view, element, hover, keyboard } = this.input;
    const { highlight } = element.parsed;
    const shapes = [highlight === 'none' ? null : hover.shape, keyboard.focused];
    if (!shapes[0] && !shapes[1] && !this.#key) return;
    const store = host.flush();
    const [hovered, focused] = shapes.map((shape) => shape?.storeRows ?? []);
    const count = hovered.length + focused.length;
    const color = count && (resolveColor(element, 'highlight', HIGHLIGHT_COLOR) ?? WHITE);
    const boxed = highlight === 'box' && hovered.length > 0;
    const key = count ? `${hovered} ${focused} ${hover.index} ${color} ${boxed && store.version}` : '';
    if (key === this.#key) return;
    this.#key = key;
    // The box of a line, a label or a decal may be too thin to see.
    const solid = boxed && store.subtrees(hovered).some((row) => store.shown(row)?.triangles);
    const box = boxed ? boxAround(store, hovered, hover.index) : undefined;
    view.highlight = { color, outlined: solid ? focused : [...hovered, ...focused], index: solid ? null : hover.index, box };
  }

  #placeRectangle(view: View): void {
    const { store } = this.input.host;
    const { outlinedRows } = this.input.view;
    const shape = this.input.keyboard.focused;
    const hasOutline = (row: number): unknown => store.shown(row)?.triangles || outlinedRows.has(row);
    const bounds = shape && !store.subtrees(shape.storeRows).some(hasOutline) && shape.getBounds();
    const corners = (bounds ? cornersOf(bounds) : [])
      .map((corner) => project(view, corner))
      .filter(({ depth }) => depth >= view.near);
    this.focusRectangle.toggleAttribute('hidden', !corners.length);
    if (!corners.length) return;
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const sides = [Math.min(...ys), view.width - Math.max(...xs), view.height - Math.max(...ys), Math.min(...xs)];
    this.focusRectangle.style.inset = sides.map((side) => `${side - GAP}px`).join(' ');
  }
}
