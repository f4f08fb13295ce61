import { LateCode } from '../core/late-code.js';

export const dataCode = new LateCode('code for data', () => import('./data.js'));
