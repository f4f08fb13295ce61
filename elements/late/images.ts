export { imageFeature as feature } from '../../gpu/textures/images.js';
