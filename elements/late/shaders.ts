// Particles and materials are one chunk, since they share the code that checks a page's WGSL.
import { customMaterialFeature } from '../../gpu/custom/materials.js';
import type { Feature } from '../../gpu/painter.js';
import { particleFeature } from '../../gpu/particles/particles.js';

export { compileMaterial } from '../../gpu/custom/source.js';
export { checkParticles } from '../particles/check.js';
export { pictureOfShape } from '../particles/textures.js';

export const feature: Feature = { ...particleFeature, ...customMaterialFeature };
