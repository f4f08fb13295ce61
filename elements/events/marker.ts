// Marks the hovered shape and the keyboard's shape.
import { project, type View } from '../../src/camera/view.js';
import { cornersOf } from '../../src/math/boxes.js';
import { boxAround, highlights } from '../../src/picking/highlight.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { resolveColor } from '../core/resolving.js';
import type { D3Scene } from '../d3-scene.js';
import { rowsOf } from './hits.js';

const MARK_COLOR = 'var(--d3-highlight, #f90)';
/** Pixels between a shape and the rectangle that marks it where no ring can. */
const RECTANGLE_GAP = 8;

export class Marker {
  #stepped: D3Node | null = null;
  readonly #rectangle = Object.assign(document.createElement('div'), { hidden: true, part: 'focus' });
  #markedKey = '';
  readonly #host: SceneHost;

  constructor(host: SceneHost) {
    this.#host = host;
    this.#rectangle.style.cssText = `position:absolute;pointer-events:none;border-radius:4px;outline:2px solid ${MARK_COLOR}`;
    host.scene.shadowRoot!.append(this.#rectangle);
    host.beforeFrame.add(() => this.#mark());
    host.afterFrame.add((view) => this.#placeRectangle(view));
  }

  get #scene(): D3Scene {
    return this.#host.scene as D3Scene;
  }

  /** The shape that the keyboard has stepped to, while it is in this scene. */
  get focused(): D3Node | null {
    return this.#stepped?.scene === this.#scene ? this.#stepped : null;
  }

  focus(shape: D3Node | null): void {
    if (shape !== this.#stepped) this.#host.requestFrame();
    this.#stepped = shape;
  }

  #mark(): void {
    const { highlight } = this.#scene.values;
    const hover = this.#host.input.router?.hover;
    const marking = highlight !== 'none';
    if (!marking && !this.focused && !this.#markedKey) return;
    const store = this.#host.flush();
    const [hovered, focused] = [marking && hover?.shape, this.focused].map((shape) => (shape ? rowsOf(shape) : []));
    const marks = hovered.length + focused.length;
    const color = marks && resolveColor(this.#scene, MARK_COLOR, 'highlight');
    const index = hover?.index ?? null;
    const boxed = highlight === 'box' && hovered.length > 0;
    const key = marks ? `${hovered} ${focused} ${index} ${color} ${boxed && store.version}` : '';
    if (key === this.#markedKey) return;
    this.#markedKey = key;
    // The box of a line, a label or a decal may be too thin to see.
    const solid = boxed && store.subtrees(hovered).some((row) => store.shown(row)?.triangles);
    const outlined = solid ? focused : [...hovered, ...focused];
    highlights.set(store, {
      color,
      outlined,
      index: solid ? null : index,
      box: boxed ? boxAround(store, hovered, index) : undefined,
    });
  }

  /** Not everything gets a ring, and the keyboard's shape must always show. */
  #placeRectangle(view: View): void {
    const { store } = this.#host;
    const shape = this.focused;
    const hasRing = (row: number): unknown => store.shown(row)?.triangles || highlights.get(store)?.flatRows?.has(row);
    const bounds = shape && !store.subtrees(rowsOf(shape)).some(hasRing) && shape.getBounds();
    const corners = bounds
      ? cornersOf(bounds)
          .map((corner) => project(view, corner))
          .filter(({ depth }) => depth >= view.near)
      : [];
    if (this.#rectangle.hidden !== !corners.length) this.#rectangle.hidden = !corners.length;
    if (!corners.length) return;
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const sides = [Math.min(...ys), view.width - Math.max(...xs), view.height - Math.max(...ys), Math.min(...xs)];
    this.#rectangle.style.inset = sides.map((side) => `${side - RECTANGLE_GAP}px`).join(' ');
  }
}
