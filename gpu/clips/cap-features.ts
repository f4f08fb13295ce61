import { isClosed } from '../../src/geometry/closed.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { CLIPPED, CLOSED, DOUBLE_SIDED, MASKED } from '../surfaces/surface.wgsl.js';

/** Marks a cut solid, which shows its inside through the cut if it is translucent. */
export const withCapFeatures = (features: number, geometry: Geometry): number =>
  (features & (CLIPPED | DOUBLE_SIDED | MASKED)) === CLIPPED && isClosed(geometry) ? features | CLOSED : features;
