import type { Geometry } from '../src/geometry/geometry.js';
import { plane } from '../src/geometry/primitives.js';
import type { Vec3 } from '../src/math/types.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Shape, sides } from './core/shape.js';

const attributes = { size: { kind: sides, initial: [1, 1], doc: 'Its extent along x and z.' } };

/** A flat square that faces up. */
export class D3Plane extends withAttributes(D3Shape, attributes) {
  override geometry(): Geometry {
    return plane();
  }

  /** @internal */
  override get contentSize(): Vec3 {
    return [this.parsed.size[0], 1, this.parsed.size[1]];
  }
}

define('d3-plane', D3Plane);
