import type { Vec3 } from '../math/types.js';
import type { Content } from '../scene/content.js';

export const MAX_RANGED_LIGHTS = 4096;
export const MAX_UNRANGED_LIGHTS = 64;
export const MAX_SHADOW_LIGHTS = 8;

/** Colours are linear and already multiplied by the intensity. Angles are whole cones, in degrees. */
export interface Light extends Content {
  readonly kind: 'light';
  readonly type: 'directional' | 'point' | 'spot' | 'ambient';
  readonly diffuse: Vec3;
  readonly specular: Vec3;
  readonly ambient: Vec3;
  /** The way it shines, in its row's space. */
  readonly direction: Vec3;
  readonly range: number;
  readonly attenuation: Vec3;
  readonly innerAngle: number;
  readonly outerAngle: number;
  readonly falloff: number;
  readonly shadow: boolean;
  /** A model's light. It fades as glTF's do, and adds to the studio rig, where any other turns the rig off. */
  readonly punctual?: boolean;
}

const CONE = { innerAngle: 11.25, outerAngle: 45, falloff: 1 };
export const DEFAULT_LIGHT = { type: 'directional', direction: [1, -1, -1], attenuation: [1, 0, 0], ...CONE } as const;
