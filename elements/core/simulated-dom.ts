import 'lit';

/** True in jsdom and happy-dom, which have no layout, canvas or GPU. There a scene keeps its data, and neither loads nor draws. */
export const SIMULATED_DOM = !('OffscreenCanvasRenderingContext2D' in globalThis);

// Test runners pick Lit's development build, which would print a warning for every test file. This is Lit's own way to silence it.
if (SIMULATED_DOM) (globalThis as { litIssuedWarnings?: Set<string> }).litIssuedWarnings?.add('dev-mode');
