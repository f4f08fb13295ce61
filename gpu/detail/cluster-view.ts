// How a view sees one row's clusters.
import { alongAxes, frustumPlanes, type View, worldPerPixel } from '../../src/camera/view.js';
import type { Clusters, ClusterView } from '../../src/detail/clusters.js';
import { hiddenByHills } from '../../src/detail/horizon.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { AFFINE, invert, transform, transformTransposed } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import { add, dot, subtract, vectorAt } from '../../src/math/vectors.js';
import type { Sight } from '../../src/occlusion/sight.js';
import { planesCutting } from '../../src/scene/clip.js';
import { NO_CULL, type Store } from '../../src/scene/store.js';
import type { HeightField } from '../../src/terrain/height-field.js';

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

/** The eye and the corners of the near plane, in the space that `toWorld` leads out of. */
function tipOf(view: View, toWorld: Float64Array): Vec3[] | undefined {
  const { eye, near, window } = view;
  const inverse = new Float64Array(AFFINE);
  if (view.orthographic || !invert(inverse, toWorld)) return;
  const corners = [window.left, window.right].flatMap((x) =>
    [window.bottom, window.top].map((y) => add(eye, alongAxes(view, x, y, 1), near)),
  );
  return [eye, ...corners].map((point) => transform(inverse, 0, point));
}

/**
 * `pixels` is the error allowed, in the view's own. With a `sight`, it is valid until that is next asked.
 * A row that `isSolid` in this draw may hide parts of itself.
 */
export function clusterViewOf(
  store: Store,
  row: number,
  { stretch, lows }: Clusters,
  view: View,
  pixels: number,
  sight?: Sight,
  isSolid = false,
): ClusterView {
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
  const tip = lows && isSolid && !(store.flags[row] & NO_CULL) ? tipOf(view, matrix) : undefined;
  const hiddenByItself = tip && hiddenByHills(store.content[row] as HeightField, lows!, stretch, tip);
  // A simpler cluster may lie behind the full mesh, which is what occludes.
  const hiddenByOthers = sight?.testOfParts(row, matrix, pixels * 2);
  return {
    planes: store.flags[row] & NO_CULL ? planes.subarray(0, 0) : planes,
    scale: Math.max(...scalesOf(matrix)),
    allowed: inside(view.forward, 0).map((part) => part * growth),
    least: pixels * worldPerPixel(view, view.near),
    cuts: planesCutting(store, row, view.eye).map((plane) => inside(vectorAt(plane, 0), -plane[3])),
    hides: (boxes, at) => !!(hiddenByItself?.(boxes, at) || hiddenByOthers?.(boxes, at)),
  };
}
