// From linear light to the bytes of a pixel, by the specifications.

/** For a scene whose pixels should be its light, clipped. */
export const CLIPPED = { attributes: 'tone-mapping="none"' };

export const byteOf = (light) => 255 * Math.min(light > 0.0031308 ? 1.055 * light ** (1 / 2.4) - 0.055 : light * 12.92, 1);

/** Khronos PBR Neutral. */
export function neutral(light) {
  const least = Math.min(...light);
  const color = light.map((part) => part - (least <= 0.08 ? least - least ** 2 / 0.16 : 0.04));
  const peak = Math.max(...color);
  if (peak <= 0.76) return color;
  const newPeak = 1 - 0.24 ** 2 / (peak + 1 - 2 * 0.76);
  const kept = 1 / (0.15 * (peak - newPeak) + 1);
  return color.map((part) => part * (newPeak / peak) * kept + newPeak * (1 - kept));
}
