import type { Copies } from '../../src/instances/copies.js';
import { GHOST, type Store } from '../../src/scene/store.js';

/** The product of two packed colours. */
export function multiplied(a: number, b: number): number {
  let product = 0;
  for (let shift = 0; shift < 32; shift += 8) product |= ((((a >>> shift) & 255) * ((b >>> shift) & 255)) / 255 + 0.5) << shift;
  return product >>> 0;
}

/** Gives the colour of each of a row's copies. */
export function copyColors(store: Store, row: number, { colors, values }: Copies): (copy: number) => number {
  const color = store.colorOf(row);
  if (store.flags[row] & GHOST || !(colors || values)) return () => color;
  const colormap = values && store.mapping.colormapOf(row);
  return (copy) => multiplied(color, colormap ? colormap.colorOf(values.list[copy]) : colors![copy]);
}
