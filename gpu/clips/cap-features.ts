import { isClosed } from '../../src/geometry/closed.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { CLIPPED, CLOSED, DOUBLE_SIDED, MASKED } from '../surfaces/surface.wgsl.js';

/** These show their insides. */
export const HOLLOW = DOUBLE_SIDED | MASKED;

/** Adds to a surface's features what capping it needs. */
export const withCapFeatures = (features: number, geometry: Geometry): number =>
  (features & (CLIPPED | HOLLOW)) === CLIPPED && isClosed(geometry) ? features | CLOSED : features;
