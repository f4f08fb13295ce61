// The part of points that loads late: all that draws them.
export { pointFeature as feature } from '../../gpu/points/points.js';
