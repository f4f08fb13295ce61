import type { Geometry } from '../src/geometry/geometry.js';
import { cylinder } from '../src/geometry/primitives.js';
import { define } from './core/attributes.js';
import { D3Shape } from './core/shape.js';

/** An upright cylinder. It fills the unit cube about its position. */
export class D3Cylinder extends D3Shape {
  override geometry(): Geometry {
    return cylinder();
  }
}

define('d3-cylinder', D3Cylinder);
