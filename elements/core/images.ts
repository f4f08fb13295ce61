// Images by URL, by `#id` or as objects. Each is loaded once, however many elements and scenes show it.
import { cached } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';
import { CanvasPicture, LARGEST_TEXTURE, scaledToFit } from '../../src/scene/canvas-picture.js';
import { formatCount, type Kind } from '../../src/values/kinds.js';
import { announce, quote, reportError } from './announce.js';
import { declarationsOf, valueOf } from './attributes.js';
import { imageCode } from './late-features.js';
import { endLease, lease, type LeaseHolder, SharedResource } from './leases.js';
import { SIMULATED_DOM } from './simulated-dom.js';

const DRAWABLES = ['HTMLImageElement', 'HTMLCanvasElement', 'HTMLVideoElement', 'OffscreenCanvas', 'ImageBitmap'] as const;

type Globals = typeof globalThis;
type Instance<Name> = Name extends keyof Globals ? (Globals[Name] extends { prototype: infer T } ? T : never) : never;
type Drawable = HTMLImageElement | HTMLCanvasElement | HTMLVideoElement | OffscreenCanvas | ImageBitmap;
export type ImageSource = string | Drawable;

/** Unlike `instanceof`, this also holds for an object of another window. */
export const isA = <Name extends keyof Globals>(value: unknown, ...names: Name[]): value is Instance<Name> =>
  names.includes(Object(value)[Symbol.toStringTag]);

const isDrawable = (value: unknown): value is Drawable => isA(value, ...DRAWABLES);

/** Resolve it with `pictureOf`. */
export const image: Kind<ImageSource> = {
  type: 'image',
  expected: 'a URL, the #id of an <img>, <canvas> or <video>, such an element, or an ImageBitmap',
  read: (value) =>
    typeof value === 'string' || isA(value, 'URL') ? String(value).trim() : isDrawable(value) ? value : undefined,
};

const MAX_IMAGE_SIDE = 16_384;
/** SVG is drawn at twice its own size, and at least this large, so that it stays sharp. */
const MIN_SVG_SIDE = 256;
const MAX_SVG_SIDE = 4096;
const SVG_URL = /^data:image\/svg|\.svgz?($|[?#])/i;

export function checkImageSize(width: number, height: number): void {
  if (!width || !height) throw new Error('the image has no pixels');
  if (Math.max(width, height) > MAX_IMAGE_SIDE) {
    throw new RangeError(`the image is ${width} by ${height}; the limit is ${formatCount(MAX_IMAGE_SIDE)} pixels a side`);
  }
}

function sizeOf(drawable: Drawable): [number, number] {
  if (isA(drawable, 'HTMLVideoElement')) return [drawable.videoWidth, drawable.videoHeight];
  if (!isA(drawable, 'HTMLImageElement')) return [drawable.width, drawable.height];
  const { naturalWidth, naturalHeight, currentSrc } = drawable;
  if (!SVG_URL.test(currentSrc)) return [naturalWidth, naturalHeight];
  const [width, height] = [naturalWidth || MIN_SVG_SIDE, naturalHeight || MIN_SVG_SIDE];
  const scale = Math.max(2, MIN_SVG_SIDE / Math.max(width, height));
  return scaledToFit(width * scale, height * scale, MAX_SVG_SIDE);
}

async function decoded(element: HTMLImageElement): Promise<void> {
  // A lazy image that is hidden or far from the viewport would never load.
  if (element.loading === 'lazy' && !element.complete) element.loading = 'eager';
  await element.decode().catch(() => {
    // Browsers also reject when many large images decode at once, though these have loaded and can be drawn.
    if (!element.naturalWidth)
      throw new Error('it could not be loaded: it is missing, is not an image, or its origin does not allow CORS');
  });
}

/** Reads a file that browsers cannot, or not exactly. With no result, the file is left to the browser. */
export type Decoder<T> = (url: string, signal: AbortSignal, warn: (problem: string) => void) => Promise<T | undefined>;

class ImageLoad<T = unknown> extends SharedResource {
  value: CanvasPicture | T | null = null;
  /** Why there is no value, or what is wrong with it. */
  problem?: string;
  readonly #disposal = new AbortController();
  #image?: HTMLImageElement;
  #videoFrame = 0;

  constructor(
    readonly source: ImageSource,
    readonly decoder?: Decoder<T>,
  ) {
    super();
    if (isA(source, 'HTMLImageElement', 'HTMLVideoElement')) {
      for (const type of ['load', 'loadeddata', 'seeked', 'error'])
        source.addEventListener(type, () => this.reread(), { signal: this.#disposal.signal });
    }
    if (isA(source, 'HTMLVideoElement')) this.#followFrames(source);
    void this.reread();
  }

  #followFrames(video: HTMLVideoElement): void {
    this.#videoFrame = video.requestVideoFrameCallback(() => {
      this.#followFrames(video);
      if (!(this.value instanceof CanvasPicture)) return;
      this.value.draw(video);
      for (const { host } of this.leases) host.requestFrame();
    });
  }

  async reread(): Promise<void> {
    if (this.loading) return;
    this.loading = true;
    this.problem = undefined;
    try {
      this.value = await this.#read();
    } catch (error) {
      const tainted = (error as Error).name === 'SecurityError';
      this.problem = tainted ? 'it is from another origin, and was not loaded with CORS' : messageOf(error);
      this.value = null;
    }
    this.loading = false;
    this.changed();
  }

  async #read(): Promise<CanvasPicture | T | null> {
    const { source } = this;
    const { signal } = this.#disposal;
    // Waiting even for a canvas lets one reading serve every element that asks within a task.
    await (isA(source, 'HTMLImageElement') && decoded(source));
    const url = isA(source, 'HTMLImageElement') ? source.currentSrc : source;
    const own = typeof url === 'string' && (await this.decoder?.(url, signal, (problem) => (this.problem = problem)));
    if (own) return own;
    signal.throwIfAborted();
    if (typeof source !== 'string') return this.#draw(source);
    await decoded((this.#image ??= Object.assign(new Image(), { crossOrigin: 'anonymous', src: source })));
    return this.#draw(this.#image);
  }

  #draw(drawable: Drawable): CanvasPicture | T | null {
    const isVideo = isA(drawable, 'HTMLVideoElement');
    if (isVideo && drawable.error) throw new Error('the video could not be played');
    // A video may never be told to load, so nothing waits for it. Its events cause another reading.
    if (isVideo && drawable.readyState < drawable.HAVE_CURRENT_DATA) return this.value;
    const size = sizeOf(drawable);
    checkImageSize(...size);
    const [width, height] = scaledToFit(...size, LARGEST_TEXTURE);
    const old = this.value;
    const fits = old instanceof CanvasPicture && old.width === width && old.height === height;
    return (fits ? old : new CanvasPicture(width, height, isVideo)).draw(drawable);
  }

  protected dispose(): void {
    const sameKind = loads.get(this.decoder)!;
    if (sameKind.get(this.source) === this) sameKind.delete(this.source);
    this.#disposal.abort();
    // This cancels its request. Chromium keeps an image that has lost its `src`, so one that has loaded is left alone.
    if (this.#image?.complete === false) this.#image.removeAttribute('src');
    if (isA(this.source, 'HTMLVideoElement')) this.source.cancelVideoFrameCallback(this.#videoFrame);
  }
}

const loads = new Map<Decoder<unknown> | undefined, Map<ImageSource, ImageLoad>>();

/** The element that `#id` names, seen from `user`; any other source as it is. */
function findImage(source: ImageSource, user: Element): ImageSource | undefined {
  if (typeof source !== 'string' || source[0] !== '#') return source;
  const id = source.slice(1);
  const found = (user.getRootNode() as Document).getElementById?.(id) ?? user.ownerDocument.getElementById(id);
  return isDrawable(found) ? found : undefined;
}

/** Thousands of elements may name one file in a task, and resolving a URL is slow. */
const resolvedThisTask = new Map<string, string>();

export function resolveUrl(url: string): string {
  if (!resolvedThisTask.size) queueMicrotask(() => resolvedThisTask.clear());
  return cached(resolvedThisTask, url, () => URL.parse(url, document.baseURI)?.href ?? url);
}

function loadImage(source: ImageSource, decoder?: Decoder<unknown>): ImageLoad {
  const key = typeof source === 'string' && !source.startsWith('data:') ? resolveUrl(source) : source;
  const sameKind = cached(loads, decoder, () => new Map<ImageSource, ImageLoad>());
  let load = sameKind.get(key);
  // One that failed is tried afresh for a new user.
  if (!load || load.problem) sameKind.set(key, (load = new ImageLoad(key, decoder)));
  if (isA(key, 'HTMLCanvasElement', 'OffscreenCanvas')) void load.reread();
  return load;
}

const parsed = (): Promise<unknown> =>
  new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));

/** An image attribute's picture; until that has loaded, the previous one. Null if it fails. The element announces either end. */
export function pictureOf<T = never>(user: LeaseHolder, name: string, decoder?: Decoder<T>): CanvasPicture | NoInfer<T> | null {
  const written = valueOf<ImageSource>(user, name);
  if (written === null || SIMULATED_DOM) return null;
  const { attribute, dirties } = declarationsOf(user).byName[name];
  const source = findImage(written, user);
  if (!source) {
    endLease(user, name);
    if (document.readyState === 'loading') user.sceneHost!.track(parsed().then(() => user.invalidate(dirties)));
    else {
      reportError(user, `${attribute}=${quote(written)}: expected the id of an <img>, <canvas> or <video>`);
      delete (user.parsed as Record<string, unknown>)[name];
    }
    return null;
  }
  const held = lease(user, name, source, () => loadImage(source, decoder));
  // The file and the code that draws it load side by side. Whoever has a decoder reads the picture itself.
  if (!decoder && !imageCode.use(user, dirties)) return null;
  const { value, problem, loading } = held.resource;
  if (value || problem) held.shown = value;
  if ((value || problem) && !loading && !held.announced) {
    held.announced = true;
    if (problem) reportError(user, `${attribute}=${quote(written)}: ${problem}`);
    if (value) announce(user, 'd3-load');
  }
  return (held.shown ?? null) as CanvasPicture | T | null;
}

export function rereadImages(element: LeaseHolder): void {
  for (const held of Object.values(element.leases ?? {})) {
    if (!(held?.resource instanceof ImageLoad)) continue;
    void held.resource.reread();
    held.host.setLoading(held, true);
  }
}
