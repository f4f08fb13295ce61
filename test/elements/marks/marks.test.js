// One page, so that these share their pipelines.
import './points.js';
import './tubes.js';
import './heatmaps.js';
