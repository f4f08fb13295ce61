import { CapPass } from '../clips/caps.js';
import { EnvironmentPass } from '../environment/environment.js';
import { Lights } from '../lighting/lights.js';
import { EdgePass } from '../lines/edges.js';
import { StripPass } from '../lines/strips.js';
import { OutlinePass } from '../outlines/outlines.js';
import type { Feature } from '../painter.js';
import { ShadowPass } from '../shadows/shadows.js';
import { TranslucentPass } from '../translucent/translucent.js';
import { CoplanarPass } from './coplanar.js';
import { OpaquePass } from './opaque.js';
import { Surfaces } from './surfaces.js';

/** Shapes and lights, and all that an attribute of a shape or of the scene can turn on. Each pass uses inputs from those before it. */
export const surfaceFeature: Feature = {
  painters: { surface: Surfaces, light: Lights },
  passes: [EnvironmentPass, ShadowPass, OpaquePass, CapPass, CoplanarPass, EdgePass, StripPass, TranslucentPass, OutlinePass],
};
