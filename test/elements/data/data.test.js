// One page for all of these, since they draw with the same shaders.
import './colormap.js';
import './instances.js';
import './lines.js';
// Last, since it ends by losing the device and so its shaders.
import './surfaces.js';
