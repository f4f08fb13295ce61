// The keys that move the camera while the view itself has focus.
import { distanceOf, viewOf } from '../../src/camera/camera.js';
import { EASE_MS, walk } from '../../src/camera/gestures.js';
import { centreOf, pan, pointAt } from '../../src/camera/moves.js';
import type { Vec2 } from '../../src/math/types.js';
import { clamp } from '../../src/math/vectors.js';
import type { Move } from '../camera/driver.js';
import type { Controls } from './controls.js';

/** Right and up. Walking goes by `code`, so that WASD is the same four keys on every layout. */
export const ARROWS: Record<string, Vec2 | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const STEPS: typeof ARROWS = { ...ARROWS, KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, 1], KeyS: [0, -1] };
const ZOOMS: Record<string, number | undefined> = { '+': 1.25, '=': 1.25, '-': 0.8, _: 0.8 };

const DEGREES_PER_PRESS = 15;
const HEIGHTS_PER_PRESS = 0.1;
/** A held key repeats some 30 times a second. */
const SHARE_PER_REPEAT = 0.25;
const RESET_MS = 300;
/** A walk covers the distance to the target in this time; with Shift, in a third of it. */
const WALK_MS = 2000;
/** After a stall, a walk goes on from where it was. */
const MAX_STEP_MS = 250;

export class Keys {
  readonly #held = new Map<string, Vec2>();
  #running = false;
  #walkedAt = 0;

  constructor(readonly controls: Controls) {
    controls.view.listen('blur', () => this.#held.clear());
    controls.view.beforeFrame.add((time) => this.#walkFrame(time));
  }

  handle(event: KeyboardEvent, prevented: boolean): void {
    const { controls } = this;
    const { view, preset, camera } = controls;
    const step = STEPS[event.code];
    this.#running = event.shiftKey;
    if (event.type === 'keyup') {
      // macOS sends no keyup for a key let go while Command is down.
      if (event.key === 'Meta') this.#held.clear();
      if (this.#held.delete(event.code)) controls.ease(this.#walking(step!, EASE_MS));
      return;
    }
    const [origin] = event.composedPath();
    const ours = (origin === view.element || origin === view.canvas) && !(event.ctrlKey || event.altKey || event.metaKey);
    if (!ours || prevented || preset === 'none') return;
    if (preset === 'walk' && step) {
      if (!this.#held.size) this.#walkedAt = performance.now();
      this.#held.set(event.code, step);
      view.requestFrame();
    } else if (event.key === 'Home') {
      void camera.perform('reset', [{ duration: RESET_MS }], 'user');
    } else if (ARROWS[event.key] || ZOOMS[event.key]) {
      controls.ease(this.#moveFor(event));
    } else return;
    event.preventDefault();
  }

  #moveFor({ key, shiftKey, repeat }: KeyboardEvent): Move {
    const { controls } = this;
    const [arrow, factor] = [ARROWS[key], ZOOMS[key]];
    const part = repeat ? SHARE_PER_REPEAT : 1;
    if (arrow && !shiftKey)
      return controls.orbiting(arrow[0] * part * DEGREES_PER_PRESS, arrow[1] * part * DEGREES_PER_PRESS, controls.pivot());
    controls.camera.driver.strayed = true;
    return (camera, constraints, share) => {
      const pixels = share * part * constraints.height * HEIGHTS_PER_PRESS;
      if (arrow) return pan(camera, constraints, -arrow[0] * pixels, arrow[1] * pixels);
      const middle = centreOf(constraints);
      const point = pointAt(viewOf(camera, constraints), middle, distanceOf(camera));
      return controls.magnify(camera, constraints, factor! ** (share * part), middle, point);
    };
  }

  #walking([right, ahead]: Vec2, elapsed: number): Move {
    const pace = ((this.#running ? 3 : 1) * elapsed) / WALK_MS / (Math.hypot(right, ahead) || 1);
    return (camera, constraints, share) => {
      const length = distanceOf(camera) * pace * share;
      return walk(camera, constraints, right * length, ahead * length);
    };
  }

  #walkFrame(time: number): boolean {
    if (!this.#held.size) return false;
    const way = [...this.#held.values()].reduce((sum, step) => [sum[0] + step[0], sum[1] + step[1]]);
    const move = this.#walking(way, clamp(time - this.#walkedAt, 0, MAX_STEP_MS));
    this.#walkedAt = Math.max(time, this.#walkedAt);
    this.controls.move(move);
    return true;
  }
}
