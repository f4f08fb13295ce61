// What the decal tests share: ground to paint, and the browser's own SVG to compare with.
import { expect } from 'chai';
import { ABOVE, canvasOf, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';

const SIDE = 24;
const heights = Array.from({ length: SIDE * SIDE }, (_, at) =>
  (Math.sin((at % SIDE) / 3) * Math.cos(Math.floor(at / SIDE) / 2.5)).toFixed(3),
);

export const quadrants = () =>
  canvasOf(
    [
      ['#f00', '#0f0'],
      ['#00f', '#fff'],
    ],
    32,
  );

export const FLOOR = '<d3-plane size="12" color="black" unlit></d3-plane>';
export const HILLS = `<d3-terrain size="12 1 12" heights="${heights}" color="black" unlit></d3-terrain>`;

export const tag = (name, attributes) =>
  `<${name} ${Object.entries(attributes)
    .map(([key, value]) => `${key}="${value}"`)
    .join(' ')}></${name}>`;

/** Ten pixels to a unit, with the decal as its last child. */
export const fromAbove = (attributes, ground = HILLS, options = undefined) =>
  mount(`${ABOVE}${ground}<d3-decal ${attributes}></d3-decal>`, options);

/** SVG markup on black, as `ABOVE` frames it. Drawn large and averaged down, since browsers antialias coarsely. */
async function svgPixels(markup) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="400" viewBox="-5 -5 10 10">
    <rect x="-5" y="-5" width="10" height="10"/>${markup}</svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const large = pixelsOfImage(image).data;
  const data = new Float32Array(100 * 100 * 4);
  large.forEach((part, at) => (data[(Math.floor(at / 6400) * 100 + ((at % 1600) >> 4)) * 4 + (at & 3)] += part / 16));
  return { width: 100, height: 100, data };
}

const redsOf = ({ data }) => data.filter((_, at) => at % 4 === 0);

/** The red channel summed, in pixels. */
export const inkOf = (pixels) => [...redsOf(pixels)].reduce((sum, red) => sum + red / 255, 0);

/** Edges may differ by their antialiasing; no more than `strays` pixels may differ by half. */
export async function expectLikeSvg(scene, markup, strays = 0) {
  const [ours, theirs] = [redsOf(await pixelsOf(scene)), redsOf(await svgPixels(markup))];
  const errors = [...ours].map((red, at) => Math.abs(red - theirs[at]));
  expect(errors.filter((error) => error > 128).length, `pixels unlike ${markup}`).to.be.at.most(strays);
  const edges = theirs.filter((red) => red > 0 && red < 254).length;
  expect(errors.reduce((sum, error) => sum + error) / (edges + 20), `mean error along the edges of ${markup}`).to.be.below(20);
}

/** How many pixels of red a line across the picture crosses at a column or a row. */
export const thicknessAt = (pixels, { x, y }) =>
  Array.from({ length: x === undefined ? pixels.width : pixels.height }, (_, at) => pixels.at(x ?? at, y ?? at)[0] / 255).reduce(
    (a, b) => a + b,
  );
