// The tools of one scene: has them drawn for each view, and offers them its input.
import type { View } from '../../src/camera/view.js';
import { HIDDEN } from '../../src/scene/store.js';
import { SketchRows } from '../../src/tools/sketch-rows.js';
import { Sketch } from '../../src/tools/sketch.js';
import type { SceneHost } from '../core/host.js';
import type { Input } from '../events/input.js';
import { ToolInput } from './input.js';
import type { Tool } from './tool.js';

export class Toolbox {
  /** Adds a tool to its element's scene, until the function that it returns is called. */
  static add(tool: Tool): () => void {
    const host = tool.element.sceneHost!;
    const toolbox = (host.tools ??= new Toolbox(host)) as Toolbox;
    return toolbox.add(tool);
  }

  readonly #tools = new Set<Tool>();
  readonly #rows: SketchRows;
  readonly #input: ToolInput;
  readonly #drawn = new WeakMap<View, Sketch>();

  constructor(readonly host: SceneHost) {
    this.#rows = new SketchRows(host.store);
    this.#input = new ToolInput(host, () => this.#shown.sort((a, b) => +!!a.press - +!!b.press).reverse());
    host.store.layouts.add(this.#layOut);
  }

  add(tool: Tool): () => void {
    this.#tools.add(tool);
    this.host.requestFrame();
    return () => {
      this.#tools.delete(tool);
      this.#input.forget(tool);
      this.host.requestFrame();
      // The rest of a tool's press is no one else's, so the next press ends the toolbox.
      if (!this.#tools.size && !this.#input.isHeld) this.#destroy();
    };
  }

  /** In document order, so that of two which want one place the same always has it. */
  get #shown(): Tool[] {
    const { flags, order } = this.host.store;
    const shown = [...this.#tools].filter(({ element }) => !(flags[element.storeRow] & HIDDEN));
    return shown.sort((a, b) => order.compare(a.element.storeRow, b.element.storeRow));
  }

  #sketch(view: View): Sketch {
    const sketch = new Sketch(view);
    for (const tool of this.#shown) tool.draw(sketch);
    return sketch;
  }

  readonly #layOut = (view: View): void => {
    const sketch = this.#sketch(view);
    this.#drawn.set(view, sketch);
    this.#rows.show(sketch);
    this.#input.holdTouches();
  };

  /** Whether the tools would look otherwise than when they were last drawn for that view. */
  haveChangedIn(view: View): boolean {
    const [before = [], now] = [this.#drawn.get(view)?.marks, this.#sketch(view).marks];
    return before.length !== now.length || now.some(({ key }, at) => key !== before[at].key);
  }

  take(event: Event, input: Input): boolean {
    if (this.#tools.size || event.type !== 'pointerdown') return this.#input.take(event, input);
    this.#destroy();
    return false;
  }

  #destroy(): void {
    this.host.tools = undefined;
    this.host.store.layouts.delete(this.#layOut);
    this.#rows.destroy();
    this.#input.destroy();
  }
}
