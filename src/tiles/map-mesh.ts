// The mesh of one square of a flat map.
import { EQUATOR_RADIUS } from '../geo/ellipsoid.js';
import { fromMercator } from '../geo/mercator.js';
import type { Site } from '../geo/site.js';
import { Geometry } from '../geometry/geometry.js';
import { RADIANS } from '../math/affine.js';
import { clamp, subtract } from '../math/vectors.js';
import { pointOf, sideOf, type Square, TEXELS } from './map.js';
import { RIM } from './placement.js';

/** How far, in texels, a straight edge may stray from the curve that it stands for: with a skirt, and without. */
const [STRAY, BARE_STRAY] = [0.1, 0.02];
const MAX_CELLS = 32;
/** In texels: how far a skirt reaches out under the next square, and how far down. */
const [SKIRT_OUT, SKIRT_DOWN] = [1, 4];

/**
 * `image` is the square whose image it shows: its own, or an ancestor's. Neighbours of different sizes do not share their corners, so
 * the background would twinkle between them but for a skirt. Through a translucent map, that would show as a seam itself.
 */
export function meshOfSquare(site: Site, square: Square, image: Square, hasSkirt: boolean): Geometry {
  const side = sideOf(site, square);
  const [, lat] = fromMercator(0, (square.y + 0.5) / 2 ** square.zoom);
  const curvature = (1 + 2 * Math.abs(Math.tan(lat * RADIANS))) / EQUATOR_RADIUS;
  const cells = Math.min(Math.ceil(Math.sqrt((side * curvature * TEXELS) / (8 * (hasSkirt ? STRAY : BARE_STRAY)))), MAX_CELLS);
  const inner = Array.from({ length: cells + 1 }, (_, line) => line / cells);
  const shares = hasSkirt ? [-SKIRT_OUT / TEXELS, ...inner, 1 + SKIRT_OUT / TEXELS] : inner;
  const centre = pointOf(site, square, 0.5, 0.5);
  const perImage = 2 ** (square.zoom - image.zoom);
  const [positions, uvs, indices, pastRim]: number[][] = [[], [], [], []];
  for (const down of shares) {
    for (const across of shares) {
      const [u, v] = [clamp(across, 0, 1), clamp(down, 0, 1)];
      const point = pointOf(site, square, across, down);
      const [x, , z] = subtract(point, centre);
      positions.push(x, u === across && v === down ? 0 : (-SKIRT_DOWN * side) / TEXELS, z);
      uvs.push((square.x + u) / perImage - image.x, (square.y + v) / perImage - image.y);
      const last = pastRim.push(+(Math.hypot(...point) > RIM - 1)) - 1;
      if (down === shares[0] || across === shares[0]) continue;
      const [west, north, first] = [last - 1, last - shares.length, last - shares.length - 1];
      for (const triangle of [
        [first, west, north],
        [north, west, last],
      ])
        if (!triangle.every((vertex) => pastRim[vertex])) indices.push(...triangle);
    }
  }
  const normals = Float32Array.from(positions, (_, at) => +(at % 3 === 1));
  return new Geometry({
    positions: Float32Array.from(positions),
    centre,
    normals,
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  });
}
