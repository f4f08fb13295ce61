// Commands to the browser that runs the test. Whatever they change is put back after each test.
import { pixelsOfImage } from './pixels.js';

const undos = new Map();

export const command = (...parts) => window.browserCommand(...parts);

/** Sends any Chrome DevTools Protocol command. */
export const cdp = (method, parameters) => command('cdp', method, parameters);

/** Runs `undo` after this test; a later call with the same `key` replaces it, and one without `undo` cancels it. */
export function afterTest(key, undo) {
  undos.set(key, undo);
}

/** Replaces a method until the test ends. `after` hears each call, with its object, its result and its arguments. */
export function spy(owner, name, after) {
  const original = owner[name];
  owner[name] = function (...parts) {
    const result = original.apply(this, parts);
    after(this, result, ...parts);
    return result;
  };
  afterTest(original, () => (owner[name] = original));
}

export async function resetBrowser() {
  for (const undo of [...undos.values()]) await undo?.();
  undos.clear();
}

/** Resolves once a whole frame has run, with its resize observers and media queries. */
export const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** Waits until `holds`, which may be async. If the test times out first, it stops asking, so as not to disturb the next. */
export async function frameUntil(holds) {
  let ended = false;
  afterTest(holds, () => (ended = true));
  while (!(await holds())) {
    await nextFrame();
    if (ended) await new Promise(() => {});
  }
}

export async function setViewport({ width = 800, height = 600, pixelRatio = 1 } = {}) {
  await cdp('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: pixelRatio, mobile: false });
  await nextFrame();
  const isDefault = width === 800 && height === 600 && pixelRatio === 1;
  afterTest(setViewport, isDefault ? undefined : setViewport);
}

export const setPixelRatio = (pixelRatio) => setViewport({ width: innerWidth, height: innerHeight, pixelRatio });

/** For example `{ 'prefers-color-scheme': 'dark', 'prefers-reduced-motion': 'reduce' }`. */
export async function emulateMedia(features = {}) {
  await cdp('Emulation.setEmulatedMedia', { features: Object.entries(features).map(([name, value]) => ({ name, value })) });
  await nextFrame();
  afterTest(emulateMedia, emulateMedia);
}

export const collectGarbage = () => cdp('HeapProfiler.collectGarbage');

/** Bytes of JavaScript heap, DOM and array buffers that are still reachable. */
export async function heapBytes() {
  await collectGarbage();
  const { usedSize, embedderHeapUsedSize, backingStorageSize } = await cdp('Runtime.getHeapUsage');
  return usedSize + embedderHeapUsedSize + backingStorageSize;
}

/** What the user sees of an element, or of the viewport, in device pixels, as from `pixelsOfImage`. */
export async function screenshot(element) {
  const { data } = await cdp('Page.captureScreenshot', { optimizeForSpeed: true });
  const png = new Blob([Uint8Array.from(atob(data), (character) => character.charCodeAt(0))]);
  const box = element?.getBoundingClientRect() ?? new DOMRect(0, 0, innerWidth, innerHeight);
  const crop = [box.x, box.y, box.width, box.height].map((length) => Math.round(length * devicePixelRatio));
  return pixelsOfImage(await createImageBitmap(png, ...crop));
}
