import { Cuts } from '../clips/cuts.js';
import { Environment } from '../environment/environment.js';
import { Lamps } from '../lighting/lamps.js';
import { Lighting } from '../lighting/lighting.js';
import { Edges } from '../lines/edges.js';
import { Outlines } from '../outlines/outlines.js';
import type { Feature } from '../painter.js';
import { Shadows } from '../shadows/shadows.js';
import { DataMaps } from './data-maps.js';
import { Surfaces } from './surfaces.js';

/** Shapes and lights, and all that an attribute of a shape or of the scene can turn on. */
export const surfaceFeature: Feature = {
  painters: { surface: Surfaces, light: Lighting },
  passes: [Lamps, Shadows, Environment, DataMaps, Cuts, Edges, Outlines],
};
