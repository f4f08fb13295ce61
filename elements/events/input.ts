import type { SceneHost } from '../core/host.js';

const NATIVE_EVENTS = ['pointerdown', 'pointermove', 'pointerup', 'pointercancel', 'wheel', 'contextmenu', 'dblclick'];

/** `prevented` says whether a listener of the page called `preventDefault()`. */
export type InputListener = (event: Event, prevented: boolean) => void;

/** Hands the canvas's native events, and the scene's key events, to the controls once the page has seen them. */
export class Input {
  readonly listeners = new Set<InputListener>();

  constructor({ canvas, scene }: SceneHost) {
    const forward = (event: Event): void => this.listeners.forEach((listener) => listener(event, event.defaultPrevented));
    for (const type of NATIVE_EVENTS) canvas.addEventListener(type, forward, { passive: false });
    for (const type of ['keydown', 'keyup']) scene.addEventListener(type, forward);
  }
}
