// Catches the canvas's events on the window, before any ancestor hears them.

const CAUGHT = [
  ...['over', 'out', 'down', 'move', 'up'].flatMap((name) => [`pointer${name}`, `mouse${name}`]),
  ...['pointercancel', 'gotpointercapture', 'lostpointercapture', 'click', 'dblclick', 'auxclick', 'contextmenu'],
];

const handlers = new WeakMap<EventTarget, (event: MouseEvent) => void>();

function intercept(event: Event): void {
  const handler = handlers.get(event.composedPath()[0]);
  if (!handler || !(event instanceof MouseEvent)) return;
  event.stopImmediatePropagation();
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
