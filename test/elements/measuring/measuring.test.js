// One page, so that these share their pipelines.
import './snapping.js';
import './dimension.js';
import './measure.js';
