// Images by URL, by `#id` or as objects. Each is loaded once, however many elements and scenes show it.
import { cached } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';
import type { Picture } from '../../src/scene/picture.js';
import { formatCount } from '../../src/values/kinds.js';
import { announce, quote, reportError } from './announce.js';
import { declarationsOf } from './attributes.js';
import { type Drawable, type ImageSource, isDrawable } from './image-kind.js';
import { LARGEST_TEXTURE, scaledToFit } from './picture-size.js';
import { CanvasPicture } from './picture.js';
import { type Resolver, valueOf } from './resolving.js';
import { lease, Shared } from './shared.js';

const LARGEST_IMAGE = 16_384;
/** SVG is drawn at twice its own size, and at least this large, so that it stays sharp. */
const SMALLEST_SVG = 256;
const LARGEST_SVG = 4096;
const SVG_URL = /^data:image\/svg|\.svgz?($|[?#])/i;

export function checkImageSize(width: number, height: number): void {
  if (!width || !height) throw new Error('the image has no pixels');
  if (Math.max(width, height) > LARGEST_IMAGE) {
    throw new RangeError(`the image is ${width} by ${height}; the limit is ${formatCount(LARGEST_IMAGE)} pixels a side`);
  }
}

function sizeOf(drawable: Drawable): [number, number] {
  if (drawable instanceof HTMLVideoElement) return [drawable.videoWidth, drawable.videoHeight];
  if (!(drawable instanceof HTMLImageElement)) return [drawable.width, drawable.height];
  const { naturalWidth, naturalHeight, currentSrc } = drawable;
  if (!SVG_URL.test(currentSrc)) return [naturalWidth, naturalHeight];
  const [width, height] = [naturalWidth || SMALLEST_SVG, naturalHeight || SMALLEST_SVG];
  const scale = Math.max(2, SMALLEST_SVG / Math.max(width, height));
  return scaledToFit(width * scale, height * scale, LARGEST_SVG);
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

export class ImageLoad extends Shared {
  picture: CanvasPicture | null = null;
  error?: string;
  /** Settles when `picture` or `error` is up to date. */
  loading?: Promise<void>;
  readonly #drawable: Drawable;
  readonly #listening = new AbortController();
  #videoFrame = 0;
  readonly #source: ImageSource;

  constructor(source: ImageSource) {
    super();
    this.#source = source;
    this.#drawable = typeof source === 'string' ? Object.assign(new Image(), { crossOrigin: 'anonymous', src: source }) : source;
    const { signal } = this.#listening;
    if (source instanceof HTMLElement)
      for (const type of ['load', 'loadeddata', 'seeked', 'error'])
        source.addEventListener(type, () => this.reread(), { signal });
    if (source instanceof HTMLVideoElement) this.#follow(source);
    this.reread();
  }

  #follow(video: HTMLVideoElement): void {
    this.#videoFrame = video.requestVideoFrameCallback(() => {
      this.#follow(video);
      if (!this.picture) return;
      this.picture.draw(video);
      for (const lease of this.leases) lease.element.requestFrame();
    });
  }

  reread(): void {
    this.loading ??= this.#read()
      .catch((error) => {
        this.picture = null;
        this.error =
          error.name === 'SecurityError' ? 'it is from another origin, and was not loaded with CORS' : messageOf(error);
      })
      .then(() => {
        this.loading = undefined;
        this.changed();
      });
  }

  async #read(): Promise<void> {
    const drawable = this.#drawable;
    // Waiting even for a canvas lets one reading serve every element that asks within a task.
    await (drawable instanceof HTMLImageElement && decoded(drawable));
    const moving = drawable instanceof HTMLVideoElement;
    if (moving && drawable.error) throw new Error('the video could not be played');
    // A video may never be told to load, so nothing waits for it. Its events bring it in.
    if (moving && drawable.readyState < drawable.HAVE_CURRENT_DATA) return;
    const size = sizeOf(drawable);
    checkImageSize(...size);
    const [width, height] = scaledToFit(...size, LARGEST_TEXTURE);
    const kept = this.picture?.width === width && this.picture.height === height;
    this.picture = (kept ? this.picture! : new CanvasPicture(width, height, moving)).draw(drawable);
    this.error = undefined;
  }

  protected dispose(): void {
    if (loads.get(this.#source) === this) loads.delete(this.#source);
    this.#listening.abort();
    if (this.#source instanceof HTMLVideoElement) this.#source.cancelVideoFrameCallback(this.#videoFrame);
  }
}

const loads = new Map<ImageSource, ImageLoad>();

/** The element that `#id` names, seen from `user`; any other source as it is. */
export function findImage(source: ImageSource, user: Element): ImageSource | undefined {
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

function loadImage(source: ImageSource): ImageLoad {
  const key = typeof source === 'string' && !source.startsWith('data:') ? resolveUrl(source) : source;
  let load = loads.get(key);
  // One that failed is tried afresh for a new user.
  if (!load || load.error) loads.set(key, (load = new ImageLoad(key)));
  if (typeof key !== 'string' && (key instanceof HTMLCanvasElement || key instanceof OffscreenCanvas)) load.reread();
  return load;
}

const parsed = (): Promise<unknown> =>
  new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));

/** Null until it has loaded, or if it fails. The element announces either. */
export function pictureOf(element: Resolver, name: string): Picture | null {
  const written = valueOf<ImageSource>(element, name);
  if (written === null) return null;
  const { attribute, dirties } = declarationsOf(element).byName[name];
  const source = findImage(written, element);
  if (!source) {
    if (document.readyState === 'loading') element.sceneHost!.track(parsed().then(() => element.invalidate(dirties)));
    else {
      reportError(element, `${attribute}=${quote(written)}: expected the id of an <img>, <canvas> or <video>`);
      delete (element.values as Record<string, unknown>)[name];
    }
    return null;
  }
  const held = lease(element, name, source, () => loadImage(source));
  const { picture, error, loading } = held.resource;
  if (loading) element.sceneHost!.track(loading);
  else if (!held.announced && (picture || error)) {
    held.announced = true;
    if (error) reportError(element, `${attribute}=${quote(written)}: ${error}`);
    else announce(element, 'd3-load');
  }
  return picture;
}

export function rereadImages(element: Resolver): void {
  element.leases?.forEach(({ resource }) => {
    if (!(resource instanceof ImageLoad)) return;
    resource.reread();
    element.sceneHost!.track(resource.loading!);
  });
}
