import type { SurfaceVariant } from '../surfaces/opaque.js';
import { GHOSTED, GLASS, INSIDE_OUT, MAPS, MASKED } from '../surfaces/surface.wgsl.js';

/** With any of these, a sphere's far side shows, or which way it is turned. */
export const NEEDS_WHOLE_SPHERE = MAPS | GHOSTED | GLASS | MASKED;

const turnWgsl = (side: number): string => /* wgsl */ `
fn turned(axes: mat3x3f, origin: vec3f) -> mat3x3f {
  let z = normalize(towardEye(origin) * cofactors(axes * (1.0 / greatestScale(axes)))) * ${side}.0;
  let x = normalize(select(vec3f(z.z, 0.0, -z.x), vec3f(0.0, -z.z, z.y), abs(z.y) > 0.99));
  return axes * mat3x3f(x, cross(z, x), z);
}`;
const [TOWARD, AWAY] = [1, -1].map(turnWgsl);

/** A dome's `turn`: its pole points at the eye, or away from it for a pass that draws back faces. */
export const turnDome = (features: number, { state }: SurfaceVariant): string =>
  !(features & INSIDE_OUT) === (state?.(features).cullMode === 'front') ? AWAY : TOWARD;
