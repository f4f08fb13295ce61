// One page for all of these, since they draw with the same shaders.
import './colormap.js';
import './surfaces.js';
import './instances.js';
import './lines.js';
