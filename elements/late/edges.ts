export { edgeFeature as feature } from '../../gpu/lines/edges.js';
