import type { Geometry } from '../src/geometry/geometry.js';
import { cone } from '../src/geometry/primitives.js';
import { define } from './core/attributes.js';
import { D3Shape } from './core/shape.js';

/** A cone, apex up. It fills the unit cube about its position. */
export class D3Cone extends D3Shape {
  override geometry(): Geometry {
    return cone();
  }
}

define('d3-cone', D3Cone);
