// What a frame's request can turn on, with shadows, caps and grids. They share code, so elements load them together.
import { CapPass } from '../clips/caps.js';
import { EnvironmentPass } from '../environment/environment.js';
import type { Feature } from '../painter.js';
import { ShadowPass } from '../shadows/shadows.js';
import { BackdropPass } from './backdrop/backdrop.js';
import { Grids } from './ground/grids.js';
import { GroundShadowPass } from './ground/shadow.js';
import { OcclusionPass } from './occlusion/occlusion.js';

export const effectFeature: Feature = {
  painters: { grid: Grids },
  passes: [EnvironmentPass, ShadowPass, CapPass, BackdropPass, OcclusionPass, GroundShadowPass],
};
