// How a view sees one row's clusters.
import { frustumPlanes, type View, worldPerPixel } from '../../src/camera/view.js';
import type { Sighting } from '../../src/detail/clusters.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { AFFINE, transform, transformTransposed } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import { dot, subtract, vectorAt } from '../../src/math/vectors.js';
import type { Sight } from '../../src/occlusion/sight.js';
import { planesCutting } from '../../src/scene/clip.js';
import { NO_CULL, type Store } from '../../src/scene/store.js';

const scalesOf = (matrix: Float64Array): Vec3 =>
  vectorAt(
    [0, 3, 6].map((at) => Math.hypot(...vectorAt(matrix, at))),
    0,
  );

/** The proportions in which a row shows its mesh. A terrain's are far from those of its vertices. */
export function stretchOf(store: Store, row: number): Vec3 {
  const scales = scalesOf(store.contentMatrix(row, new Float64Array(AFFINE)));
  const most = Math.max(...scales);
  return vectorAt(
    scales.map((scale) => scale / most || 1),
    0,
  );
}

/** `pixels` is the error allowed, in the view's own. With a `sight`, it is valid until that is next asked. */
export function sightingOf(store: Store, row: number, stretch: Vec3, view: View, pixels: number, sight?: Sight): Sighting {
  const matrix = store.contentMatrix(row, new Float64Array(AFFINE));
  matrix.set(transform(matrix, 0, (store.content[row] as Geometry).centre), 9);
  const origin = subtract(vectorAt(matrix, 9), view.eye);
  for (let part = 0; part < 9; part++) matrix[part] /= stretch[Math.floor(part / 3)];
  /** A plane that is measured from the eye, in the clusters' space. */
  const inside = (normal: Vec3, offset: number): number[] => [
    ...transformTransposed(matrix, 0, normal),
    dot(normal, origin) + offset,
  ];
  const planes = frustumPlanes(view);
  for (let at = 0; at < planes.length; at += 4) planes.set(inside(vectorAt(planes, at), planes[at + 3]), at);
  const growth = view.orthographic ? 0 : pixels * worldPerPixel(view, 1);
  return {
    planes: store.flags[row] & NO_CULL ? planes.subarray(0, 0) : planes,
    scale: Math.max(...scalesOf(matrix)),
    allowed: inside(view.forward, 0).map((part) => part * growth),
    least: pixels * worldPerPixel(view, view.near),
    cuts: planesCutting(store, row, view.eye).map((plane) => inside(vectorAt(plane, 0), -plane[3])),
    // A simpler cluster may lie behind the full mesh, which is what occludes.
    hides: sight?.testOfParts(row, matrix, pixels * 2),
  };
}
