// These share one page, and so its compiled shaders.
import './presets.js';
import './input.js';
import './easing.js';
import './pivots.js';
