import { CONTENT, LOOK } from '../src/scene/changes.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Node } from './core/node.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { pinAttributes } from './labels/attributes.js';
import { toolCode } from './tools/code.js';
import type { ViewCube } from './tools/view-cube.js';

const attributes = {
  anchor: { ...pinAttributes.anchor, initial: 'top right', doc: 'The corner or side of the view that it sits at.' },
};

/** Shows the camera's bearing in a corner of the scene. Its faces, edges and corners turn the view, and a drag on it orbits. */
export class D3ViewCube extends withAttributes(D3Node, attributes) {
  #cube?: ViewCube;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const tools = !SIMULATED_DOM && toolCode.use(this);
    if (tools && bits & (CONTENT | LOOK)) (this.#cube ??= new tools.ViewCube(this)).update();
  }

  /** @internal */
  override leave(): void {
    this.#cube?.destroy();
    this.#cube = undefined;
    super.leave();
  }
}

define('d3-view-cube', D3ViewCube);
