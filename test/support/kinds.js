// A small sample of every kind of thing, for tests that must hold for them all.
import { canvasOf } from './scene.js';

export const IMAGE = canvasOf([['red', 'lime'], ['blue', 'transparent']]).toDataURL();
export const OPAQUE_IMAGE = canvasOf([['gold', 'teal']]).toDataURL();

/** Tag to attributes. Each shows something within a few units of its position, from the front and from above. */
export const SAMPLES = {
  'd3-group': {},
  'd3-box': { size: '1.5' },
  'd3-pyramid': { size: '2', map: OPAQUE_IMAGE },
  'd3-mesh': { positions: '-1 -1 1, 2 -1 1, -1 2 -1', colors: 'red lime blue' },
};

export function markupOf(tag, extra = {}) {
  const { text = '', ...attributes } = { ...SAMPLES[tag], ...extra };
  return `<${tag} ${Object.entries(attributes).map(([name, value]) => `${name}="${value}"`).join(' ')}>${text}</${tag}>`;
}

export const EVERY_KIND = Object.keys(SAMPLES)
  .map((tag, index) => markupOf(tag, { position: `${(index % 4) * 2 - 3} ${Math.floor(index / 4) * 2 - 3} 0` }))
  .join('');
