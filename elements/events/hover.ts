// The hovered shape, with its cursor and tooltip.
import { emit } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import type { D3Scene } from '../d3-scene.js';

export class Hover {
  /** Which instance. */
  index: number | null = null;
  #hovered: D3Node | null = null;
  readonly #host: SceneHost;

  constructor(host: SceneHost) {
    this.#host = host;
  }

  get #scene(): D3Scene {
    return this.#host.scene as D3Scene;
  }

  get enabled(): boolean {
    return !this.#scene.values.noHover;
  }

  get shape(): D3Node | null {
    return this.#hovered?.scene === this.#scene ? this.#hovered : null;
  }

  /** `path` is the hovered shape and its ancestors. With no `index`, the same instance stays hovered. */
  set(path: readonly Element[], index?: number | null): void {
    const { canvas } = this.#host;
    const oldShape = this.#hovered;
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
    this.#hovered = newShape;
    this.index = index;
    if (this.#scene.values.highlight !== 'none') this.#host.requestFrame();
    emit(this.#scene, 'd3-hoverchange', { oldShape, newShape, index });
  }
}
