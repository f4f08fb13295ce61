import { blend } from './blend.js';
import type { Camera, Constraints } from './camera.js';

/** A camera for each moment from 0 to 1. */
export type CameraPath = (moment: number) => Camera;

/** The blend is worked out on first use, since a command with no duration never needs it. */
export function pathTo(from: Camera, to: Camera, stage: Constraints): CameraPath {
  let between: CameraPath | undefined;
  return (moment) => (moment < 1 ? (between ??= blend(from, to, stage))(moment) : to);
}
