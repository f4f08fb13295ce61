import './cascade.js';
import './scene.js';
import './properties.js';
import './cost.js';
