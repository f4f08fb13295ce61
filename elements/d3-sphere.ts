import type { Geometry } from '../src/geometry/geometry.js';
import { sphere } from '../src/geometry/primitives.js';
import { define } from './core/attributes.js';
import { D3Shape } from './core/shape.js';

/** A sphere. It fills the unit cube about its position. */
export class D3Sphere extends D3Shape {
  override geometry(): Geometry {
    return sphere();
  }
}

define('d3-sphere', D3Sphere);
