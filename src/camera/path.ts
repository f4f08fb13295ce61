import { blend } from './blend.js';
import type { Camera, Stage } from './camera.js';

/** A camera for each moment from 0 to 1. */
export type Path = (moment: number) => Camera;

/** The blend is worked out on first use, since a command with no duration never needs it. */
export function pathTo(from: Camera, to: Camera, stage: Stage): Path {
  let between: Path | undefined;
  return (moment) => (moment < 1 ? (between ??= blend(from, to, stage))(moment) : to);
}
