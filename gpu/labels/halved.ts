import { LINEAR, toSrgbByte } from './texels.js';

/** The next mip level of an image. */
export function halved({ data, width, height }: ImageData): ImageData {
  const half = new ImageData(width >> 1 || 1, height >> 1 || 1);
  const [across, down] = [width / half.width, height / half.height];
  for (let y = 0, out = 0; y < half.height; y++) {
    for (let x = 0; x < half.width; x++, out += 4) {
      let [red, green, blue, alpha, count] = [0, 0, 0, 0, 0];
      for (let row = Math.round(y * down); row < Math.round((y + 1) * down); row++) {
        for (let column = Math.round(x * across); column < Math.round((x + 1) * across); column++, count++) {
          const at = (row * width + column) * 4;
          red += LINEAR[data[at]] * data[at + 3];
          green += LINEAR[data[at + 1]] * data[at + 3];
          blue += LINEAR[data[at + 2]] * data[at + 3];
          alpha += data[at + 3];
        }
      }
      if (alpha)
        half.data.set([toSrgbByte(red / alpha), toSrgbByte(green / alpha), toSrgbByte(blue / alpha), alpha / count], out);
    }
  }
  return half;
}
