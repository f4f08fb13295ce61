/** Straight RGBA of anything that a canvas can draw, as `ImageData` with `at(x, y)` and `count(test)`. */
export function pixelsOfImage(image) {
  const context = new OffscreenCanvas(image.width, image.height).getContext('2d', { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  const rgbaAt = (index) => [...pixels.data.subarray(index * 4, index * 4 + 4)];
  pixels.at = (x, y) => rgbaAt(Math.floor(y) * pixels.width + Math.floor(x));
  pixels.count = (test) => {
    let count = 0;
    for (let index = 0; index < pixels.width * pixels.height; index++) if (test(rgbaAt(index))) count++;
    return count;
  };
  return pixels;
}
