import type { Slices } from './types.js';

/** Exporters write neighbouring triangles close together, and a table this small stays in the processor's cache. */
const SLOTS = 2 ** 16;

/**
 * Shares the corners that repeat in a list of separate triangles, overwriting `corners`. That leaves about a sixth of the
 * vertices to store and to shade. A repeat that has dropped out of the table just becomes another vertex.
 */
export async function weld(corners: Float32Array, slices: Slices): Promise<{ positions: Float32Array; indices: Uint32Array }> {
  const bits = new Int32Array(corners.buffer, corners.byteOffset, corners.length);
  const indices = new Uint32Array(corners.length / 3);
  const latest = new Int32Array(Math.min(SLOTS, 2 ** (33 - Math.clz32(indices.length)))).fill(-1);
  let total = 0;
  await slices.each(indices.length, (from, to) => {
    let count = total;
    for (let corner = from; corner < to; corner++) {
      const x = bits[corner * 3],
        y = bits[corner * 3 + 1],
        z = bits[corner * 3 + 2];
      const slot =
        (Math.imul(x ^ Math.imul(y ^ (y >>> 15), 0x85ebca6b) ^ Math.imul(z ^ (z >>> 13), 0xc2b2ae35), 0x9e3779b1) >>> 16) &
        (latest.length - 1);
      let vertex = latest[slot];
      if (vertex < 0 || bits[vertex * 3] !== x || bits[vertex * 3 + 1] !== y || bits[vertex * 3 + 2] !== z) {
        vertex = latest[slot] = count++;
        bits[vertex * 3] = x;
        bits[vertex * 3 + 1] = y;
        bits[vertex * 3 + 2] = z;
      }
      indices[corner] = vertex;
    }
    total = count;
  });
  return { positions: corners.slice(0, total * 3), indices };
}
