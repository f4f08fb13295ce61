// One WebGL context draws for every scene on the page, since a browser allows only a few. When it is lost, the next request makes another.
import { lossCounter } from '../device.js';
import { WebGLRenderer } from './three.js';

export interface Gl {
  readonly three: WebGLRenderer;
  readonly canvas: OffscreenCanvas;
  /** Dispatches `lost`. */
  readonly events: EventTarget;
}

const losses = lossCounter();
let current: Gl | undefined;

/** Throws a message for the user where WebGL cannot be had. */
export function acquireGl(): Gl {
  if (current) return current;
  losses.check();
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext('webgl2', { antialias: false, depth: false });
  if (!context) throw new Error('WebGL 2 is not to be had.');
  const three = new WebGLRenderer({ canvas, context, depth: false });
  Object.assign(three, { autoClear: false, localClippingEnabled: true });
  Object.assign(three.shadowMap, { enabled: true, autoUpdate: false });
  three.info.autoReset = false;
  const events = new EventTarget();
  canvas.addEventListener('webglcontextlost', () => {
    losses.add();
    current = undefined;
    events.dispatchEvent(new Event('lost'));
    three.dispose();
  });
  return (current = { three, canvas, events });
}
