// A map that lies on terrains.
import type { Site } from '../geo/site.js';
import { AFFINE, invert, transform } from '../math/affine.js';
import { boundsOfPoints, cornersOf } from '../math/boxes.js';
import type { Bounds, Vec2, Vec3 } from '../math/types.js';
import { clamp } from '../math/vectors.js';
import type { Content } from '../scene/content.js';
import type { Picture } from '../scene/picture.js';
import type { Terrain } from '../terrain/clamping.js';
import type { Square } from './map.js';
import { product } from './product.js';

export interface DrapeNode {
  readonly square: Square;
  /** In the drape's space, on the ground. */
  readonly centre: Vec3;
  /** Shows wherever no descendant has one. */
  readonly picture?: Picture;
  readonly children: readonly DrapeNode[];
}

export interface Drape extends Content {
  readonly kind: 'drape';
  readonly site: Site;
  readonly root: DrapeNode;
}

export const nodesOf = (node: DrapeNode): DrapeNode[] => [node, ...node.children.flatMap(nodesOf)];

/** The heights under a tile are sampled on a grid of no more lines than this. */
const SAMPLES = 16;

/** As `MapSource.heightsIn`, for terrains and a map with this transform. */
export function heightsOf(terrains: readonly Terrain[], toWorld: Float64Array): (bounds: Bounds) => Vec2 | undefined {
  const placed = terrains.flatMap(({ field, toField: fromWorld }) => {
    const [toField, fromField] = [product(fromWorld, toWorld), new Float64Array(AFFINE)];
    return invert(fromField, toField) ? { field, toField, fromField } : [];
  });
  return (bounds) => {
    let [low, high] = [Infinity, -Infinity];
    for (const { field, toField, fromField } of placed) {
      const { min, max } = boundsOfPoints(cornersOf(bounds).flatMap((corner) => transform(toField, 0, corner)))!;
      if (Math.max(min[0], min[2]) > 0.5 || Math.min(max[0], max[2]) < -0.5) continue;
      const [xs, zs] = [0, 2].map((axis) => {
        const [from, to] = [clamp(min[axis], -0.5, 0.5), clamp(max[axis], -0.5, 0.5)];
        return Array.from({ length: SAMPLES + 1 }, (_, line) => from + ((to - from) * line) / SAMPLES);
      });
      for (const x of xs) {
        for (const z of zs) {
          const [, height] = transform(fromField, 0, [x, field.at(x, z), z]);
          if (height < low) low = height;
          if (height > high) high = height;
        }
      }
    }
    // A peak or a pit may lie between the samples.
    const slack = (high - low) / 8;
    return low <= high ? [low - slack, high + slack] : undefined;
  };
}
