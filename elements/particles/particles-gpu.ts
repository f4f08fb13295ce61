// The part of <d3-particles> that loads late: all that simulates and draws.
export { findMistake } from '../../gpu/particles/kernel.js';
export { particleFeature as feature } from '../../gpu/particles/particles.js';
