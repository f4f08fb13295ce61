/** WebGPU's default limit on a texture's side. */
export const LARGEST_TEXTURE = 8192;

export function scaledToFit(width: number, height: number, longest: number): [number, number] {
  const scale = Math.min(1, longest / Math.max(width, height));
  return [Math.max(1, Math.round(width * scale)), Math.max(1, Math.round(height * scale))];
}
