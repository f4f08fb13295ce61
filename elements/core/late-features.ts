// The late code that several tags, or the attributes of any, may need.
import { LateCode } from './late-code.js';

export const effectsCode = new LateCode('effects', () => import('../late/effects.js'));
export const edgeCode = new LateCode('edge painter', () => import('../late/edges.js'));
export const ghostCode = new LateCode('ghost painter', () => import('../late/ghosts.js'));
export const imageCode = new LateCode('code for images', () => import('../late/images.js'));
export const instanceCode = new LateCode('instance and billboard painters', () => import('../late/instances.js'));
export const shaderCode = new LateCode('particle system and material compiler', () => import('../late/shaders.js'));
export const detailCode = new LateCode('levels of detail', () => import('../late/detail.js'));
export const heavyDutyCode = new LateCode('code for snapshots and complex frames', () => import('../late/heavy-duty.js'));
