// An MTL may keep opacity in an image of its own (`map_d`), while a material reads it from the alpha of its colour texture.
import type { Slices } from '../slices.js';
import type { ModelImage } from './types.js';

type ImageSource = NonNullable<ModelImage['data']>;

/** The share of texels that may be partly clear, as antialiased edges are, in an image that is drawn as a cutout. */
const MAX_PARTIAL = 0.15;

const decode = (data: ImageSource): Promise<ImageBitmap> =>
  createImageBitmap(data instanceof Blob ? data : new ImageData(new Uint8ClampedArray(data.rgba), data.width, data.height), {
    colorSpaceConversion: 'none',
  });

function rgbaOf(bitmap: ImageBitmap, width: number, height: number): Uint8ClampedArray<ArrayBuffer> {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true })!;
  context.drawImage(bitmap, 0, 0, width, height);
  return context.getImageData(0, 0, width, height).data;
}

/** `color`, or white, with the alpha of `opacity`; or with its brightness, if it is an opaque image of its own. */
export async function applyOpacityMap(color: ImageSource | undefined, opacity: ImageSource, slices: Slices) {
  const [colorBitmap, opacityBitmap] = await Promise.all([color && decode(color), decode(opacity)]);
  const width = Math.max(opacityBitmap.width, colorBitmap?.width ?? 0);
  const height = Math.max(opacityBitmap.height, colorBitmap?.height ?? 0);
  const mask = rgbaOf(opacityBitmap, width, height);
  await slices.yieldIfDue();
  const rgba = colorBitmap ? rgbaOf(colorBitmap, width, height) : new Uint8ClampedArray(mask.length).fill(255);
  let [useAlpha, partial] = [color === opacity, 0];
  for (let at = 3; at < mask.length && !useAlpha; at += 4) useAlpha = mask[at] < 255;
  await slices.each(width * height, (from, to) => {
    for (let at = from * 4; at < to * 4; at += 4) {
      rgba[at + 3] = useAlpha ? mask[at + 3] : 0.2126 * mask[at] + 0.7152 * mask[at + 1] + 0.0722 * mask[at + 2];
      if (rgba[at + 3] > 15 && rgba[at + 3] < 240) partial++;
    }
  });
  return { data: { width, height, rgba: new Uint8Array(rgba.buffer) }, cutout: partial <= MAX_PARTIAL * width * height };
}
