import { TRANSFORM } from '../../src/scene/changes.js';
import { nonNegative } from '../../src/values/kinds.js';
import { withAttributes } from './attributes.js';
import { D3Surface } from './shape.js';

const attributes = {
  explode: {
    kind: nonNegative,
    initial: 0,
    dirties: TRANSFORM,
    doc: "Moves its parts out from their assembly's centre, level by level. At 1, the first level is twice as far out.",
  },
};

/** A node that is made of parts: a group or a model. */
export class D3Assembly extends withAttributes(D3Surface, attributes) {
  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & TRANSFORM) this.sceneHost!.store.explosions.set(this.storeRow, this.isSet('explode') ? this.parsed.explode : null);
  }
}
