// Intercepts a canvas's events on the window, before any ancestor hears them.
const INTERCEPTED = [
  ...['over', 'out', 'down', 'move', 'up'].flatMap((name) => [`pointer${name}`, `mouse${name}`]),
  ...['pointercancel', 'gotpointercapture', 'lostpointercapture', 'click', 'dblclick', 'auxclick', 'contextmenu'],
];

/** `origin` is the canvas, or a child of it. */
type Handler = (event: MouseEvent, origin: Node) => void;

const handlers = new WeakMap<Node, Handler>();

function intercept(event: Event): void {
  const origin = event.composedPath()[0] as Node;
  const handler = handlers.get(origin) ?? handlers.get(origin.parentNode!);
  if (!handler || !('clientX' in event)) return;
  event.stopImmediatePropagation();
  handler(event as MouseEvent, origin);
}

export function interceptOn(window: Partial<EventTarget>): void {
  for (const type of INTERCEPTED) window.addEventListener?.(type, intercept, true);
}

// At import, so as to come before the page's own listeners on the window.
interceptOn(globalThis);

export function interceptEvents(canvas: HTMLElement, handler: Handler): void {
  handlers.set(canvas, handler);
  // The window cannot see into a closed shadow root.
  for (const type of [...INTERCEPTED, 'wheel']) canvas.addEventListener(type, intercept, { passive: false });
}

/** A wheel listener on the window makes all scrolling wait for script, so it is there only while a pointer is over a scene. */
export function interceptWheel(window: Window, over: boolean): void {
  if (over) window.addEventListener('wheel', intercept, { capture: true, passive: false });
  else window.removeEventListener('wheel', intercept, true);
}
