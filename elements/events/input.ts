// Catches the canvas's events on the window, before any ancestor hears them. The router, which loads apart, aims copies at shapes.
import { loadWhenUsed } from '../../gpu/painter.js';
import { boolean, keyword, type Kind, text } from '../../src/values/kinds.js';
import type { SceneHost } from '../core/host.js';
import { readWrites } from '../core/watching.js';
import type { D3Scene } from '../d3-scene.js';
import type { Hit } from './hits.js';
import type { Router } from './router.js';
import type { Stepper } from './stepper.js';

declare global {
  interface MouseEvent {
    /** On events in a `<d3-scene>`: what is under the pointer. */
    readonly hit?: Hit | null;
  }
}

loadWhenUsed('outline', () => import('../../gpu/outlines/outlines.js'));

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

const CAUGHT = [
  ...['over', 'out', 'down', 'move', 'up'].flatMap((name) => [`pointer${name}`, `mouse${name}`]),
  ...['pointercancel', 'gotpointercapture', 'lostpointercapture', 'click', 'dblclick', 'auxclick', 'contextmenu'],
];

const handlers = new WeakMap<EventTarget, (event: MouseEvent) => void>();

function intercept(event: Event): void {
  const handler = handlers.get(event.composedPath()[0]);
  if (!handler || !(event instanceof MouseEvent)) return;
  event.stopImmediatePropagation();
  readWrites();
  handler(event);
}

// At import, so as to come before the page's own listeners on the window.
for (const type of CAUGHT) globalThis.addEventListener?.(type, intercept, true);

export function catchEvents(canvas: HTMLElement, handler: (event: MouseEvent) => void): void {
  handlers.set(canvas, handler);
  // The window cannot see into a closed shadow root.
  for (const type of [...CAUGHT, 'wheel']) canvas.addEventListener(type, intercept, { passive: false });
}

/** A wheel listener on the window makes all scrolling wait for script, so it is there only while a pointer is over a scene. */
export function catchWheel(over: boolean): void {
  if (over) addEventListener('wheel', intercept, { capture: true, passive: false });
  else removeEventListener('wheel', intercept, true);
}

let Loaded: typeof Router | undefined;

export class Input {
  /** They hear each original after the page has heard its copy, and the scene's keys. */
  readonly listeners = new Set<InputListener>();
  router?: Router;
  private marking = false;

  constructor(private readonly host: SceneHost) {}

  /** Call it again when `highlight` changes. */
  connect(): void {
    if ((this.host.scene as D3Scene).values.highlight !== 'none') {
      this.host.store.used.add('outline');
      this.startMarking();
    }
    if (Loaded) this.router ??= new Loaded(this.host);
    else {
      this.host.trackCode(
        import('./router.js').then(({ Router }) => {
          Loaded = Router;
          this.connect();
        }),
      );
    }
  }

  /** Only a scene with `highlight` or a labelled shape has anything to mark or to step through. */
  startMarking(): void {
    if (this.marking) return;
    this.marking = true;
    const { host } = this;
    let stepper: Stepper | undefined;
    const load = import('./stepper.js').then((loaded) => (stepper = new loaded.Stepper(host)));
    host.trackCode(load);
    this.listeners.add((event, prevented) => {
      const [origin] = event.composedPath();
      if (event.type !== 'keydown' || prevented || (origin !== host.scene && origin !== host.canvas)) return;
      const handle = (): void => stepper?.handle(event as KeyboardEvent);
      // A key that comes before the code does is kept for it.
      if (stepper) handle();
      else load.then(handle, handle);
    });
  }
}
