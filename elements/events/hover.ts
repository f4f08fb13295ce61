// The hovered shape, with its cursor, tooltip and `:state(hover)`.
import { emit } from '../core/announce.js';
import type { D3Node } from '../core/node.js';
import { State } from '../styles/states.js';
import type { Input } from './input.js';

export class Hover {
  /** Which instance. */
  index: number | null = null;
  #hovered: D3Node | null = null;
  readonly #state: State;

  constructor(readonly input: Input) {
    this.#state = new State(input.host, 'hover');
  }

  get enabled(): boolean {
    return !this.input.element.parsed.noHover;
  }

  get shape(): D3Node | null {
    return this.#hovered?.scene === this.input.host.scene ? this.#hovered : null;
  }

  isWithin(node: D3Node): boolean {
    return node.contains(this.#hovered);
  }

  /** `path` is the hovered shape and its ancestors. With no `index`, the same instance stays hovered. */
  set(path: readonly Element[], index?: number | null): void {
    const { element, view } = this.input;
    const { canvas } = view;
    const oldShape = this.#hovered;
    const newShape = (path[0] as D3Node | undefined) ?? null;
    const nodes = path as readonly Partial<D3Node>[];
    this.#state.set(path);
    const title = path.find((each) => each.hasAttribute('title'))?.getAttribute('title');
    // Without one, the scene's own title shows.
    if (title == null) canvas.removeAttribute('title');
    else canvas.title = title;
    canvas.style.cursor = '';
    canvas.style.cursor = nodes.find((node) => node.parsed?.cursor)?.parsed!.cursor ?? '';
    if (index === undefined) index = newShape === oldShape ? this.index : null;
    if (newShape === oldShape && index === this.index) return;
    this.#hovered = newShape;
    this.index = index;
    if (element.parsed.highlight !== 'none') view.requestFrame();
    emit(element, 'd3-hoverchange', { oldShape, newShape, index });
  }
}
