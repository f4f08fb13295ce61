import { Lazy } from '../lazy.js';
import type { blend } from './blend.js';
import type { Camera, Stage } from './camera.js';

/** A camera for each moment from 0 to 1. */
export type Path = (moment: number) => Camera;

/** Only an animation needs it. */
export const blends = new Lazy<typeof blend>(() => import('./blend.js'));

/** Until `blends` has loaded, it stays at its start and then jumps to its end. */
export function pathTo(from: Camera, to: Camera, stage: Stage): Path {
  let between: Path | undefined;
  return (moment) => (moment < 1 ? ((between ??= blends.value?.(from, to, stage))?.(moment) ?? from) : to);
}
