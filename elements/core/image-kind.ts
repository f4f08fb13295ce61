import type { Kind } from '../../src/values/kinds.js';

export type Drawable = HTMLImageElement | HTMLCanvasElement | HTMLVideoElement | OffscreenCanvas | ImageBitmap;
export type ImageSource = string | Drawable;

export const isDrawable = (value: unknown): value is Drawable =>
  [HTMLImageElement, HTMLCanvasElement, HTMLVideoElement, OffscreenCanvas, ImageBitmap].some((Class) => value instanceof Class);

/** Resolve it with `pictureOf`. */
export const image: Kind<ImageSource> = {
  type: 'image',
  expected: 'a URL, the #id of an <img>, <canvas> or <video>, such an element, or an ImageBitmap',
  read: (value) =>
    typeof value === 'string' || value instanceof URL ? String(value).trim() : isDrawable(value) ? value : undefined,
};
