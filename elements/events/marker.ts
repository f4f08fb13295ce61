// Marks the hovered shape and the keyboard's shape.
import { project, type View } from '../../src/camera/view.js';
import { cornersOf } from '../../src/math/boxes.js';
import { boxAround } from '../../src/picking/highlight.js';
import { WHITE } from '../../src/values/color.js';
import { resolveColor } from '../core/resolving.js';
import { rowsOf } from './hits.js';
import type { Input } from './input.js';

const MARK_COLOR = 'var(--d3-highlight, #f90)';
/** Pixels between a shape and the rectangle that marks it where no ring can. */
const RECTANGLE_GAP = 8;

export class Marker {
  readonly rectangle = Object.assign(document.createElement('div'), { hidden: true, part: 'focus' });
  #markedKey = '';
  readonly #input: Input;

  constructor(input: Input) {
    this.#input = input;
    input.view.beforeFrame.add(() => this.#mark());
    input.view.afterFrame.add((view) => this.#placeRectangle(view));
  }

  #mark(): void {
    const { highlight } = this.#input.element.values;
    const hover = this.#input.hover;
    const marking = highlight !== 'none';
    if (!marking && !this.#input.keyboard.focused && !this.#markedKey) return;
    const store = this.#input.host.flush();
    const [hovered, focused] = [marking && hover.shape, this.#input.keyboard.focused].map((shape) =>
      shape ? rowsOf(shape) : [],
    );
    const marks = hovered.length + focused.length;
    const color = marks && (resolveColor(this.#input.element, 'highlight', MARK_COLOR) ?? WHITE);
    const index = hover.index;
    const boxed = highlight === 'box' && hovered.length > 0;
    const key = marks ? `${hovered} ${focused} ${index} ${color} ${boxed && store.version}` : '';
    if (key === this.#markedKey) return;
    this.#markedKey = key;
    // The box of a line, a label or a decal may be too thin to see.
    const solid = boxed && store.subtrees(hovered).some((row) => store.shown(row)?.triangles);
    const outlined = solid ? focused : [...hovered, ...focused];
    this.#input.host.highlight = {
      color,
      outlined,
      index: solid ? null : index,
      box: boxed ? boxAround(store, hovered, index) : undefined,
    };
  }

  /** Not everything gets a ring, and the keyboard's shape must always show. */
  #placeRectangle(view: View): void {
    const { store } = this.#input.host;
    const shape = this.#input.keyboard.focused;
    const hasRing = (row: number): unknown => store.shown(row)?.triangles || this.#input.host.outlinedRows.has(row);
    const bounds = shape && !store.subtrees(rowsOf(shape)).some(hasRing) && shape.getBounds();
    const corners = bounds
      ? cornersOf(bounds)
          .map((corner) => project(view, corner))
          .filter(({ depth }) => depth >= view.near)
      : [];
    if (this.rectangle.hidden !== !corners.length) this.rectangle.hidden = !corners.length;
    if (!corners.length) return;
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const sides = [Math.min(...ys), view.width - Math.max(...xs), view.height - Math.max(...ys), Math.min(...xs)];
    this.rectangle.style.inset = sides.map((side) => `${side - RECTANGLE_GAP}px`).join(' ');
  }
}
