import { add, dot, subtract } from './vectors.js';
import type { Vec3 } from './types.js';

/** What is left of a convex polygon, a segment or a point where `normal · point + w >= 0` for every plane. */
export function clipPolygon(polygon: readonly Vec3[], planes: Float64Array): readonly Vec3[] {
  for (let at = 0; at < planes.length && polygon.length; at += 4) {
    const heights = polygon.map((point) => dot(point, [planes[at], planes[at + 1], planes[at + 2]]) + planes[at + 3]);
    const kept: Vec3[] = [];
    polygon.forEach((point, index, points) => {
      const next = (index + 1) % points.length;
      if (heights[index] >= 0) kept.push(point);
      if (heights[index] < 0 !== heights[next] < 0)
        kept.push(add(point, subtract(points[next], point), heights[index] / (heights[index] - heights[next])));
    });
    polygon = kept;
  }
  return polygon;
}
