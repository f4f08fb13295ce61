import './cascade.js';
import './scene.js';
