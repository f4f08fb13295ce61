// The late chunk of charts: their layout, and the d3 modules for ticks and formats.
import { billboardFeature } from '../../gpu/labels/billboards.js';
import { textFeature } from '../../gpu/labels/texts.js';
import { lineFeature } from '../../gpu/lines/lines.js';
import type { Feature } from '../../gpu/painter.js';

export { Axes } from './axes.js';
export { Legend } from './legend.js';

export const feature: Feature = { painters: { ...lineFeature.painters, ...textFeature.painters, ...billboardFeature.painters } };
