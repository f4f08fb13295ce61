// Still emitters, and ways to measure what they draw.
import { FRONT, mount } from './scene.js';

const BLACK = { attributes: 'background="black"' };
/** Attributes given later lose to those given earlier, as in any HTML. */
export const emitter = (own = '', inside = '') =>
  `<d3-particles ${own} paused seed="1" rate="0" speed="0" spread="0" sizes="1"
    lifetime="10" colors="white">${inside}</d3-particles>`;
export const kind = (code, own) => emitter(own, `<script type="text/wgsl">${code}</script>`);

export async function stage(markup, options = BLACK) {
  const scene = await mount(markup.includes('d3-camera') ? markup : FRONT + markup, options);
  return [scene, ...scene.querySelectorAll('d3-particles')];
}

/** The world position of the light in a picture seen through FRONT. */
export function centreOf({ data, width }) {
  let [x, y, sum] = [0, 0, 0];
  for (let at = 0; at < data.length / 4; at++) {
    x += data[at * 4] * ((at % width) + 0.5);
    y += data[at * 4] * (Math.floor(at / width) + 0.5);
    sum += data[at * 4];
  }
  return [x / sum / 10 - 5, 5 - y / sum / 10];
}

export const lit = (pixels) => pixels.count(([r, g, b]) => r + g + b > 0);
export const at = (pixels, x, y) => pixels.at(50 + x * 10, 50 - y * 10);

export function burstAt(particles, position, count = 1) {
  particles.position = position;
  particles.burst(count);
}
