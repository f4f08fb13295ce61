// How far from a pixel effects read the depth.
import type { FrameRequest } from '../frame.js';

/** How many pixels away ambient occlusion may read the depth, in a picture of this height. */
export const occlusionReach = (radius: FrameRequest['ambientOcclusion'], height: number): number =>
  radius ? Math.min(Math.ceil(height * (radius === true ? 0.14 : 0.3)), 500) : 0;

/** How far away a scan's lighting reads it: in CSS pixels, and then at most in the target's. */
export const EYE_DOME_REACH = 1.4;
export const eyeDomeReach = (ratio: number): number => Math.ceil(EYE_DOME_REACH * ratio);
