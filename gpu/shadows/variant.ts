import type { Variant } from '../surfaces/pipeline.js';
import { CLIPPED, MASKED, NO_SHADOW } from '../surfaces/surface.wgsl.js';

export const SHADOW: Variant = {
  entryPoint: 'shadow',
  samples: 1,
  mirrored: false,
  without: NO_SHADOW,
  only: 0,
  adapt(descriptor, features) {
    descriptor.primitive = {};
    descriptor.fragment = features & (MASKED | CLIPPED) ? { ...descriptor.fragment!, targets: [] } : undefined;
  },
};
