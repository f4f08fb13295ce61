import { LateCode } from '../core/late-code.js';

/** Both <d3-points> and a model that holds a cloud ask for it. */
export const pointPainter = new LateCode('point painter', () => import('./points-gpu.js'));
