import { clamp } from '../math/vectors.js';
import type { Picture } from './picture.js';

/** WebGPU's default limit on a texture's side. */
export const LARGEST_TEXTURE = 8192;

export function scaledToFit(width: number, height: number, longest: number): [number, number] {
  const scale = Math.min(1, longest / Math.max(width, height));
  return [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
}

/** Picks read alpha from a copy of at most this size. */
export const MAX_MASK_SIDE = 256;

/** A picture of anything that a 2D canvas can draw. */
export class CanvasPicture implements Picture {
  readonly source: OffscreenCanvas;
  version = 0;
  readonly #context: OffscreenCanvasRenderingContext2D;
  #mask?: { pixels: ImageData; opaque: boolean };

  /** A video is taken to be opaque, and stays on the GPU. */
  constructor(
    readonly width: number,
    readonly height: number,
    readonly isVideo = false,
  ) {
    this.source = new OffscreenCanvas(width, height);
    this.#context = this.source.getContext('2d', { willReadFrequently: !isVideo })!;
    this.#context.imageSmoothingQuality = 'high';
    this.#context.globalCompositeOperation = 'copy';
  }

  /** Throws if the image is from another origin that has not allowed it. */
  draw(image: CanvasImageSource): this {
    this.#context.drawImage(image, 0, 0, this.width, this.height);
    if (!this.isVideo || !this.version) this.#context.getImageData(0, 0, 1, 1);
    this.#mask = undefined;
    this.version++;
    return this;
  }

  pixels(): ImageData {
    return this.#context.getImageData(0, 0, this.width, this.height);
  }

  #readMask(): { pixels: ImageData; opaque: boolean } {
    const [width, height] = scaledToFit(this.width, this.height, MAX_MASK_SIDE);
    const small = width === this.width && height === this.height ? this : new CanvasPicture(width, height).draw(this.source);
    const pixels = small.pixels();
    let least = 255;
    for (let at = 3; at < pixels.data.length; at += 4) least &= pixels.data[at];
    return { pixels, opaque: least === 255 };
  }

  get opaque(): boolean {
    return this.isVideo || (this.#mask ??= this.#readMask()).opaque;
  }

  alphaAt(u: number, v: number): number {
    if (this.opaque) return 1;
    const { data, width, height } = this.#mask!.pixels;
    const texel = (part: number, side: number): number => clamp(Math.floor(part * side), 0, side - 1);
    return data[(texel(v, height) * width + texel(u, width)) * 4 + 3] / 255;
  }
}
