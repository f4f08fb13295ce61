// KHR_lights_punctual, in the units that three.js reads: lux for a directional light, and candela for the others.
import { DEFAULT_LIGHT, type Light } from '../../lights/light.js';
import { RADIANS } from '../../math/affine.js';
import type { Vec3 } from '../../math/types.js';
import { ORIGIN, scale } from '../../math/vectors.js';

export interface GltfLight {
  type: string;
  color?: Vec3;
  intensity?: number;
  range?: number;
  spot?: { innerConeAngle?: number; outerConeAngle?: number };
}

/** Less light than this changes no pixel. A light with no range ends there, so that it is not limited as those that reach everywhere are. */
const FAINTEST = 1e-4;

export function readLight({ type, color = [1, 1, 1], intensity = 1, range = 0, spot }: GltfLight): Light {
  if (type !== 'directional' && type !== 'point' && type !== 'spot') throw new Error(`a light has the unknown type ${type}`);
  const { innerConeAngle = 0, outerConeAngle = Math.PI / 4 } = spot ?? {};
  if (![color[0], color[1], color[2], intensity, range, innerConeAngle, outerConeAngle].every(Number.isFinite))
    throw new Error('a light has a value that is not a number');
  // Our lights are scaled by π.
  const diffuse = scale(color, Math.max(0, intensity) / Math.PI);
  return {
    ...DEFAULT_LIGHT,
    kind: 'light',
    bounds: null,
    type,
    diffuse,
    specular: diffuse,
    ambient: ORIGIN,
    direction: [0, 0, -1],
    range: range > 0 ? range : Math.sqrt(Math.max(0, ...diffuse) / FAINTEST),
    attenuation: [0, 0, 1],
    innerAngle: (2 * innerConeAngle) / RADIANS,
    outerAngle: (2 * outerConeAngle) / RADIANS,
    shadow: false,
    punctual: true,
  };
}
