import { define, withAttributes } from './core/attributes.js';
import { pinAttributes } from './labels/attributes.js';
import { D3Tool, type Tools } from './tools/element.js';
import type { Tool } from './tools/tool.js';

const attributes = {
  anchor: { ...pinAttributes.anchor, initial: 'top right', doc: 'The corner or side of the view that it sits at.' },
};

/** Shows the camera's bearing in a corner of the scene. Its faces, edges and corners turn the view, and a drag on it orbits. */
export class D3ViewCube extends withAttributes(D3Tool, attributes) {
  /** @internal */
  override createTool(tools: Tools): Tool {
    return new tools.ViewCube(this);
  }
}

define('d3-view-cube', D3ViewCube);
