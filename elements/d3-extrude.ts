import { ringsOfPoints } from '../src/drawing/rings.js';
import { extrusion } from '../src/geometry/extrusion.js';
import type { Geometry } from '../src/geometry/geometry.js';
import type { Vec3 } from '../src/math/types.js';
import { number } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { D3Shape } from './core/shape.js';
import { drawingAttributes, ringsOfPath } from './ground/drawing-attributes.js';

const attributes = { ...drawingAttributes, height: { kind: number, initial: 1, doc: 'How far it rises from y = 0.' } };

/** A footprint in x and z, raised into a solid. */
export class D3Extrude extends withAttributes(D3Shape, attributes) {
  override geometry(): Geometry | null {
    const { path, points, fillRule } = this.parsed;
    return extrusion(path ? ringsOfPath(path) : ringsOfPoints(points ?? []), fillRule);
  }

  /** @internal */
  override get contentSize(): Vec3 {
    const { size, height } = this.parsed;
    return [size[0], size[1] * height, size[2]];
  }
}

define('d3-extrude', D3Extrude);
