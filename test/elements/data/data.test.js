// One page for all of these, since they draw with the same shaders.
import './colormap.js';
