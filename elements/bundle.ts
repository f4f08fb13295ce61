// The file for a script tag. It holds all that a first frame needs, which saves the round trip for the renderer.
export * from './index.js';
import '../gpu/renderer.js';
