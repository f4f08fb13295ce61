import { LateCode } from '../core/late-code.js';

export const toolCode = new LateCode('code for tools', () => import('./tools.js'));
