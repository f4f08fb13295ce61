// The late chunk of data. It is one, since schemes and ticks share d3's modules, and a chart needs most of it.
import { colormapFeature } from '../../gpu/colormaps/colormaps.js';
import type { Feature } from '../../gpu/painter.js';
import { pointFeature } from '../../gpu/points/points.js';

export { Points } from '../../gpu/points/points.js';
export { decalOf, heatmapOf } from '../ground/heatmap.js';
export { TubeSweep } from './tube-sweep.js';
export { format } from 'd3-format';
export { checkedFormat } from '../charts/formats.js';
export { SpokenText } from '../charts/spoken-text.js';
export { Axes } from '../charts/axes.js';
export { Legend } from '../charts/legend.js';

export const feature: Feature = { ...pointFeature, ...colormapFeature };
