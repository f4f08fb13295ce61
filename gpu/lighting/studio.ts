// The default lights, which follow the camera. studio.wgsl.ts has the room that they stand in.
import { alongAxes, type View } from '../../src/camera/view.js';
import type { Light } from '../../src/lights/light.js';
import { normalized } from '../../src/math/affine.js';
import type { Vec3 } from '../../src/math/types.js';
import { across, add, scale } from '../../src/math/vectors.js';

const AMBIENT = 0.4;
const KEY = 0.55;
/** The light on the brightest face, from any side. Tone mapping shows white under it as 244, which reads against a white page. */
const PEAK = 1.15;

const grey = (level: number): Vec3 => [level, level, level];

/** A key light above the camera's left shoulder, and soft light that is strongest from above and from its right. */
export function studioFor(view: View, pole: Vec3) {
  const toKey = normalized(add(alongAxes(view, -0.45, 0.25, -0.6), pole, 0.55));
  const gradient = add(alongAxes(view, 0.06, 0, -0.16), pole, 0.13);
  const gain = PEAK / (AMBIENT + Math.hypot(...add(gradient, toKey, KEY)));
  // Its highlight is the reflection of its soft box.
  const light = { type: 'directional', direction: scale(toKey, -1), diffuse: grey(KEY * gain), specular: grey(0) } as Light;
  return {
    light,
    ambient: grey(AMBIENT * gain),
    gradient: scale(gradient, gain),
    key: scale(toKey, KEY * gain),
    right: across(view.right, pole) ?? view.up,
  };
}
