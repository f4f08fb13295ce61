// The late part of <d3-dimension>.
import { AFFINE, transform } from '../../../src/math/affine.js';
import type { Sketch } from '../../../src/tools/sketch.js';
import type { D3Dimension } from '../../d3-dimension.js';
import type { Tool } from '../tool.js';
import { Toolbox } from '../toolbox.js';
import { DimensionDrawer } from './drawer.js';

export class Dimension implements Tool {
  readonly destroy: () => void;
  #drawer?: DimensionDrawer;

  constructor(readonly element: D3Dimension) {
    this.destroy = Toolbox.add(this);
  }

  update(): void {
    this.#drawer = new DimensionDrawer(this.element);
    this.element.requestFrame();
  }

  draw(sketch: Sketch): void {
    const { element } = this;
    const { world } = element.sceneHost!.store;
    const at = element.storeRow * AFFINE;
    const { symbol, offset } = element.parsed;
    this.#drawer?.draw(sketch, element.spanIn(world, at), symbol, transform(world, at, offset, 0));
  }
}
