export { ghostFeature as feature } from '../../gpu/ghosts/ghosts.js';
