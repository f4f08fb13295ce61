import './cascade.js';
import './scene.js';
import './cost.js';
