import { LateCode } from '../core/late-code.js';
// Charts and tools both draw with these two, and a late chunk may share only what is in the entry.
import '../../src/scene/guide-rows.js';
import '../labels/lettering.js';

export const toolCode = new LateCode('code for tools', () => import('./tools.js'));
