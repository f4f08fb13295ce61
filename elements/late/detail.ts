export { detailFeature as feature, whenDetailed } from '../../gpu/detail/detail.js';
