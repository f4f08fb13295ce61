import type { Vec2 } from '../math/types.js';
import { BLACK } from '../values/color.js';
import type { Length } from '../values/kinds.js';
import type { Cut } from './clip.js';
import type { SurfaceMaterial } from './material.js';
import type { Picture } from './picture.js';

/** The inherited values that few rows set. Styles are never changed in place, so rows share them and readers compare them with `===`. */
export interface Style {
  readonly map: Picture | null;
  readonly mapRepeat: Vec2;
  readonly roughness: number;
  readonly metalness: number;
  readonly emissive: number;
  readonly unlit: boolean;
  readonly doubleSided: boolean;
  readonly noShadow: boolean;
  readonly noDecals: boolean;
  readonly edges: number | null;
  readonly edgeWidth: Length;
  readonly outline: number | null;
  readonly material: SurfaceMaterial | null;
  /** The nearest cut at or above the row. */
  readonly clip: Cut | null;
}

export const DEFAULT_STYLE: Style = {
  map: null,
  mapRepeat: [1, 1],
  roughness: 0.9,
  metalness: 0,
  emissive: BLACK,
  unlit: false,
  doubleSided: false,
  noShadow: false,
  noDecals: false,
  edges: null,
  edgeWidth: '1.5px',
  outline: null,
  material: null,
  clip: null,
};
