import type { Kind } from '../../src/values/kinds.js';

interface Drawables {
  HTMLImageElement: HTMLImageElement;
  HTMLCanvasElement: HTMLCanvasElement;
  HTMLVideoElement: HTMLVideoElement;
  OffscreenCanvas: OffscreenCanvas;
  ImageBitmap: ImageBitmap;
}

export type Drawable = Drawables[keyof Drawables];
export type ImageSource = string | Drawable;

/** Unlike `instanceof`, this also holds for an object of another window. */
export const isA = <Name extends keyof Drawables>(value: unknown, ...names: Name[]): value is Drawables[Name] =>
  names.includes(Object(value)[Symbol.toStringTag]);

export const isDrawable = (value: unknown): value is Drawable =>
  isA(value, 'HTMLImageElement', 'HTMLCanvasElement', 'HTMLVideoElement', 'OffscreenCanvas', 'ImageBitmap');

/** Resolve it with `pictureOf`. */
export const image: Kind<ImageSource> = {
  type: 'image',
  expected: 'a URL, the #id of an <img>, <canvas> or <video>, such an element, or an ImageBitmap',
  read: (value) =>
    typeof value === 'string' || value instanceof URL ? String(value).trim() : isDrawable(value) ? value : undefined,
};
