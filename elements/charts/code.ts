import { LateCode } from '../core/late-code.js';

export const chartCode = new LateCode('chart layout', () => import('./charts.js'));
