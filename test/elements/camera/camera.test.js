// These share one page, and so its compiled shaders.
import './attributes.js';
import './commands.js';
