import type { Pixels } from '../../src/models/types.js';
import { CanvasPicture, LARGEST_TEXTURE, MAX_MASK_SIDE, scaledToFit } from '../../src/scene/canvas-picture.js';
import type { CompressedImage, Picture } from '../../src/scene/picture.js';
import { checkImageSize } from './images.js';

/** A picture of a bitmap as it is, which keeps the colour of clear texels as a 2D canvas would not. */
class BitmapPicture implements Picture {
  readonly width: number;
  readonly height: number;
  readonly version = 1;
  readonly straight: Picture;
  #mask?: Picture;

  constructor(
    readonly source: ImageBitmap,
    readonly compressed?: CompressedImage,
    straight = false,
  ) {
    this.width = source.width;
    this.height = source.height;
    this.straight = straight ? this : new BitmapPicture(source, compressed, true);
  }

  get #alpha(): Picture {
    return (this.#mask ??= new CanvasPicture(...scaledToFit(this.width, this.height, MAX_MASK_SIDE)).draw(this.source));
  }

  get opaque(): boolean {
    return this.#alpha.opaque;
  }

  alphaAt(u: number, v: number): number {
    return this.#alpha.alphaAt(u, v);
  }
}

/** Decodes a model's image. Its numbers may be data, so no colour profile is applied. */
export async function decodePicture(data: Blob | Pixels): Promise<Picture> {
  const options = { premultiplyAlpha: 'none', colorSpaceConversion: 'none' } as const;
  const source = data instanceof Blob ? data : new ImageData(new Uint8ClampedArray(data.rgba), data.width, data.height);
  const bitmap = await createImageBitmap(source, options);
  checkImageSize(bitmap.width, bitmap.height);
  const [resizeWidth, resizeHeight] = scaledToFit(bitmap.width, bitmap.height, LARGEST_TEXTURE);
  if (resizeWidth === bitmap.width && resizeHeight === bitmap.height)
    return new BitmapPicture(bitmap, (data as Pixels).compressed);
  return new BitmapPicture(await createImageBitmap(bitmap, { ...options, resizeWidth, resizeHeight, resizeQuality: 'high' }));
}
