import type { Geometry } from '../src/geometry/geometry.js';
import { pyramid } from '../src/geometry/primitives.js';
import { define } from './core/attributes.js';
import { D3Shape } from './core/shape.js';

/** A pyramid on a square base. It fills the unit cube about its position. */
export class D3Pyramid extends D3Shape {
  override geometry(): Geometry {
    return pyramid();
  }
}

define('d3-pyramid', D3Pyramid);
