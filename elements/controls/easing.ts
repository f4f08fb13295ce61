import type { Camera, Constraints } from '../../src/camera/camera.js';
import { easedShare } from '../../src/camera/gestures.js';
import { prefersReducedMotion, type CameraDriver } from '../camera/driver.js';

/** Makes a share, from 0 to 1, of a whole move. */
export type PartialMove = (camera: Camera, constraints: Constraints, share: number) => Camera;

/** Easing ends when this share of the move is left. */
const SETTLED = 0.005;

/** A move by the user that eases out. */
export function ease(driver: CameraDriver, move: PartialMove): void {
  // Starting a frame ago shows the response in the very next one.
  const start = performance.now() - 16;
  let done = 0;
  const step = (time: number): void => {
    let share = Math.max(easedShare(time - start), done);
    if (share > 1 - SETTLED) {
      share = 1;
      driver.easings.delete(step);
    }
    driver.moveByUser((camera, constraints) => move(camera, constraints, share - done));
    done = share;
  };
  driver.easings.add(step);
  step(prefersReducedMotion() ? Infinity : start + 16);
}
