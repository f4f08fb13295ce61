export { effectFeature as feature } from '../../gpu/effects/effects.js';
export { decodeRadiance } from '../scene/environment.js';
