// The light that both libraries are compared under: a Radiance file of a sky, a floor, a sun and two windows.
const [WIDTH, HEIGHT] = [512, 256];

/** `u` runs round the horizon, and `v` from the zenith to the nadir. */
function lightAt(u, v) {
  const within = (u0, u1, v0, v1) => u > u0 && u < u1 && v > v0 && v < v1;
  if (within(0.82, 0.86, 0.2, 0.26)) return [40, 36, 30];
  if (within(0.55, 0.63, 0.3, 0.48)) return [3, 3.5, 4.5];
  if (within(0.15, 0.2, 0.25, 0.45)) return [6, 5, 4];
  return v < 0.5
    ? [0.3 + v * 0.6, 0.4 + v * 0.45, 0.7]
    : [0.3, 0.24, 0.18].map((part) => part * (1 + 0.4 * Math.sin(u * 8 * Math.PI)));
}

const texels = new Uint8Array(WIDTH * HEIGHT * 4);
for (let at = 0; at < WIDTH * HEIGHT; at++) {
  const light = lightAt(((at % WIDTH) + 0.5) / WIDTH, (Math.floor(at / WIDTH) + 0.5) / HEIGHT);
  const exponent = Math.floor(Math.log2(Math.max(...light))) + 1;
  texels.set([...light.map((part) => part * 2 ** (8 - exponent)), exponent + 128], at * 4);
}

export const environmentUrl = URL.createObjectURL(
  new Blob([`#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${HEIGHT} +X ${WIDTH}\n`, texels]),
);
