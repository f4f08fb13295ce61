// What `ambientOcclusion`, `groundShadow`, `fog` and `skybox` turn on in a frame's request, and grids. Elements load it late.
import type { Feature } from '../painter.js';
import { BackdropPass } from './backdrop/backdrop.js';
import { Grids } from './ground/grids.js';
import { GroundShadowPass } from './ground/shadow.js';
import { OcclusionPass } from './occlusion/occlusion.js';

export const feature: Feature = { painters: { grid: Grids }, passes: [BackdropPass, OcclusionPass, GroundShadowPass] };
