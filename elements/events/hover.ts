// The hovered shape and the keyboard's shape, and how they show: cursor, tooltip and marks.
import { project, type View } from '../../src/camera/view.js';
import { boxAround, cornersOf, marksOf } from '../../src/picking/marks.js';
import { emit } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { resolveColor } from '../core/resolving.js';
import type { D3Scene } from '../d3-scene.js';
import { rowsOf } from './hits.js';

const MARK_COLOR = 'var(--d3-highlight, #f90)';
/** Pixels between a shape and the rectangle that marks it where no ring can. */
const RECTANGLE_GAP = 8;

export class Hover {
  /** The shape that the keyboard has stepped to. */
  focused: D3Node | null = null;
  /** Screen readers announce its text. */
  readonly status = Object.assign(document.createElement('output'), { ariaLive: 'polite' });
  private readonly rectangle = Object.assign(document.createElement('div'), { hidden: true, part: 'focus' });
  private hovered: D3Node | null = null;
  private index: number | null = null;
  private markedKey = '';

  constructor(private readonly host: SceneHost) {
    this.status.style.cssText = 'position:absolute;clip-path:inset(50%)';
    this.rectangle.style.cssText = `position:absolute;pointer-events:none;border-radius:4px;outline:2px solid ${MARK_COLOR}`;
    host.scene.shadowRoot!.append(this.status, this.rectangle);
    host.beforeFrame.add(() => this.mark());
    host.afterFrame.add((view) => this.placeRectangle(view));
  }

  private get scene(): D3Scene {
    return this.host.scene as D3Scene;
  }

  get enabled(): boolean {
    return !this.scene.values.noHover;
  }

  get shape(): D3Node | null {
    return this.within(this.hovered);
  }

  private within(shape: D3Node | null): D3Node | null {
    return shape?.scene === this.scene ? shape : null;
  }

  /** `path` is the hovered shape and its ancestors. With no `index`, the same instance stays hovered. */
  set(path: readonly Element[], index?: number | null): void {
    const { canvas } = this.host;
    const oldShape = this.hovered;
    const newShape = (path[0] as D3Node | undefined) ?? null;
    const nodes = path as readonly Partial<D3Node>[];
    const title = path.find((element) => element.hasAttribute('title'))?.getAttribute('title');
    // Without one, the scene's own title shows.
    if (title == null) canvas.removeAttribute('title');
    else canvas.title = title;
    canvas.style.cursor = '';
    canvas.style.cursor = nodes.find((node) => node.values?.cursor)?.values!.cursor ?? '';
    if (index === undefined) index = newShape === oldShape ? this.index : null;
    if (newShape === oldShape && index === this.index) return;
    this.hovered = newShape;
    this.index = index;
    if (this.scene.values.highlight !== 'none') this.host.requestFrame();
    emit(this.scene, 'd3-hoverchange', { oldShape, newShape, index });
  }

  focus(shape: D3Node | null): void {
    if (shape !== this.focused) this.host.requestFrame();
    this.focused = shape;
  }

  private mark(): void {
    const { highlight } = this.scene.values;
    const marking = highlight !== 'none';
    if (marking || this.focused) this.host.store.used.add('outline');
    else if (!this.markedKey) return;
    const store = this.host.flush();
    const [hovered, focused] = [marking && this.shape, this.within(this.focused)].map((shape) => (shape ? rowsOf(shape) : []));
    const marks = hovered.length + focused.length;
    const color = marks && resolveColor(this.scene, MARK_COLOR, 'highlight');
    const boxed = highlight === 'box' && hovered.length > 0;
    const key = marks ? `${hovered} ${focused} ${this.index} ${color} ${boxed && store.version}` : '';
    if (key === this.markedKey) return;
    this.markedKey = key;
    const ringed = boxed ? focused : [...hovered, ...focused];
    marksOf.set(store, {
      color,
      ringed,
      index: boxed ? null : this.index,
      box: boxed ? boxAround(store, hovered, this.index) : undefined,
    });
  }

  /** Rings go round surfaces only, and the keyboard's shape must always show. */
  private placeRectangle(view: View): void {
    const { store } = this.host;
    const shape = this.within(this.focused);
    const bounds = shape && !store.subtrees(rowsOf(shape)).some((row) => store.shown(row)?.triangles) && shape.getBounds();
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
