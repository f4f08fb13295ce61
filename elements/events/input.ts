// A scene's input: the router, which aims events at shapes, and whatever listens after it.
import { boolean, keyword, type Kind, text } from '../../src/values/kinds.js';
import type { SceneHost } from '../core/host.js';
import type { D3Scene } from '../d3-scene.js';
import type { Hit } from './hits.js';
import { Router } from './router.js';
import { Stepper } from './stepper.js';

declare global {
  interface MouseEvent {
    /** On events in a `<d3-scene>`: what is under the pointer. */
    readonly hit?: Hit | null;
  }
}

const marks = keyword('outline', 'box', 'none');
/** Present and empty, it is `outline`. */
const highlight: Kind<'outline' | 'box' | 'none'> = {
  ...marks,
  readsEmpty: true,
  read(value) {
    const word = typeof value === 'object' ? '?' : String(value);
    return /^\s*(true)?\s*$/i.test(word) ? 'outline' : /^\s*false\s*$/i.test(word) ? 'none' : marks.read(value);
  },
};

export const eventAttributes = {
  highlight: { kind: highlight, initial: 'none', dirties: 0, doc: 'Marks the hovered shape with a ring or a translucent box.' },
  noHover: { kind: boolean, initial: false, dirties: 0, doc: 'Picks only when a button is pressed or the wheel turns.' },
  label: { kind: text, initial: '3D scene', dirties: 0, doc: 'Its accessible name.' },
};

/** `prevented` says whether a listener of the page called `preventDefault()`. */
export type InputListener = (event: Event, prevented: boolean) => void;

export class Input {
  /** They hear each original after the page has heard its copy, and the scene's keys. */
  readonly listeners = new Set<InputListener>();
  router?: Router;
  #marking = false;
  readonly #host: SceneHost;

  constructor(host: SceneHost) {
    this.#host = host;
  }

  /** Call it again when `highlight` changes. */
  connect(): void {
    if ((this.#host.scene as D3Scene).values.highlight !== 'none') this.startMarking();
    this.router ??= new Router(this.#host);
  }

  /** Only a scene with `highlight` or a labelled shape has anything to mark or to step through. */
  startMarking(): void {
    if (this.#marking) return;
    this.#marking = true;
    const host = this.#host;
    const stepper = new Stepper(host);
    this.listeners.add((event, prevented) => {
      const [origin] = event.composedPath();
      if (event.type === 'keydown' && !prevented && (origin === host.scene || origin === host.canvas))
        stepper.handle(event as KeyboardEvent);
    });
  }
}
