import type { Geometry } from '../../src/geometry/geometry.js';
import { PLAIN_TEXTURE } from '../../src/models/texture.js';
import type { Wrap } from '../../src/models/types.js';
import type { Texture } from '../../src/scene/material.js';
import type { Style } from '../../src/scene/style.js';
import { memoize } from '../memoize.js';

/** The least and greatest u, and the same of v. */
const uvRangesOf = memoize(({ uvs }: Geometry) =>
  [0, 1].map((axis) => {
    let [low, high] = [0, 0];
    for (let at = axis; uvs && at < uvs.length; at += 2) {
      low = Math.min(low, uvs[at]);
      high = Math.max(high, uvs[at]);
    }
    return [low, high];
  }),
);

/** A style's `map` on a geometry. It repeats only along an axis where the uvs leave it, or its edges would blend with the opposite ones. */
export function textureOfMap({ map, mapRepeat }: Style, geometry: Geometry): Texture {
  const [u, v] = uvRangesOf(geometry).map((ends, axis): Wrap =>
    ends.some((end) => Math.abs(end * mapRepeat[axis] - 0.5) > 0.5001) ? 'repeat' : 'clamp-to-edge',
  );
  return { ...PLAIN_TEXTURE, picture: map!, scale: mapRepeat, wrap: [u, v] };
}
