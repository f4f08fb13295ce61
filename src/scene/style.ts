import type { Colormap } from '../data/colormap.js';
import type { Vec2 } from '../math/types.js';
import { BLACK } from '../values/color.js';
import type { Length } from '../values/kinds.js';
import type { Cut } from './clip.js';
import type { CustomMaterial } from './custom-material.js';
import type { SurfaceMaterial } from './material.js';
import type { Picture } from './picture.js';

export const DEFAULT_STYLE = {
  map: null as Picture | null,
  mapRepeat: [1, 1] as Vec2,
  roughness: 0.9,
  metalness: 0,
  emissive: BLACK,
  unlit: false,
  doubleSided: false,
  noShadow: false,
  noDecals: false,
  edges: null as number | null,
  edgeWidth: '1.5px' as Length,
  /** Just over the 30° of a twelve-sided cylinder. */
  edgeAngle: 31,
  capColor: null as number | null,
  capStipple: 'none',
  outline: null as number | null,
  colormap: null as Colormap | null,
  material: null as SurfaceMaterial | null,
  custom: null as CustomMaterial | null,
  /** The nearest cut at or above the row. */
  clip: null as Cut | null,
};

/** The inherited values that few rows set. Styles are never changed in place, so rows share them and readers compare them with `===`. */
export type Style = Readonly<typeof DEFAULT_STYLE>;
