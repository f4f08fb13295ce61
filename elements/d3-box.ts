import type { Geometry } from '../src/geometry/geometry.js';
import { box } from '../src/geometry/primitives.js';
import { define } from './core/attributes.js';
import { D3Shape } from './core/shape.js';

/** A box. It fills the unit cube about its position. */
export class D3Box extends D3Shape {
  override geometry(): Geometry {
    return box();
  }
}

define('d3-box', D3Box);
