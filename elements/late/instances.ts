// Billboards come with instances, which draw copies of them.
export { instanceFeature as feature } from '../../gpu/instances/shapes.js';
