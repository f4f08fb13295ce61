import { Lights } from '../lighting/lights.js';
import { StripPass } from '../lines/strips.js';
import { OutlinePass } from '../outlines/outlines.js';
import type { Feature } from '../painter.js';
import { TranslucentPass } from '../translucent/translucent.js';
import { CoplanarPass } from './coplanar.js';
import { OpaquePass } from './opaque.js';
import { Surfaces } from './surfaces.js';

/** Shapes and lights, with their translucency and outlines. Each pass uses inputs from those before it. */
export const surfaceFeature: Feature = {
  painters: { surface: Surfaces, light: Lights },
  passes: [OpaquePass, CoplanarPass, StripPass, TranslucentPass, OutlinePass],
};
