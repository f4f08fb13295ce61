import type { Slices } from '../slices.js';

/** Exporters write neighbouring triangles close together, and a table this small stays in the processor's cache. */
const SLOTS = 2 ** 16;
/** All ones in a float that is infinite or NaN. */
const EXPONENT = 0x7f800000;

/**
 * Shares the corners that repeat in a list of separate triangles, each nine little-endian floats, `stride` bytes apart. That leaves
 * about a sixth of the vertices to store and to shade. A repeat that has dropped out of the table just becomes another vertex.
 */
export async function weld(
  triangles: DataView,
  count: number,
  stride: number,
  slices: Slices,
): Promise<{ positions: Float32Array; indices: Uint32Array }> {
  const bits = new Int32Array(count * 9);
  const indices = new Uint32Array(count * 3);
  const latest = new Int32Array(Math.min(SLOTS, 2 ** (33 - Math.clz32(indices.length)))).fill(-1);
  let total = 0;
  await slices.each(count, (from, to) => {
    let used = total;
    for (let triangle = from; triangle < to; triangle++) {
      for (let corner = 0, at = triangle * stride; corner < 3; corner++, at += 12) {
        const x = triangles.getInt32(at, true),
          y = triangles.getInt32(at + 4, true),
          z = triangles.getInt32(at + 8, true);
        const hash = Math.imul(x ^ Math.imul(y ^ (y >>> 15), 0x85ebca6b) ^ Math.imul(z ^ (z >>> 13), 0xc2b2ae35), 0x9e3779b1);
        const slot = (hash >>> 16) & (latest.length - 1);
        let vertex = latest[slot];
        if (vertex < 0 || bits[vertex * 3] !== x || bits[vertex * 3 + 1] !== y || bits[vertex * 3 + 2] !== z) {
          if (!(~x & EXPONENT && ~y & EXPONENT && ~z & EXPONENT))
            throw new Error(`triangle ${triangle + 1} has a corner that is not a number`);
          vertex = latest[slot] = used++;
          bits[vertex * 3] = x;
          bits[vertex * 3 + 1] = y;
          bits[vertex * 3 + 2] = z;
        }
        indices[triangle * 3 + corner] = vertex;
      }
    }
    total = used;
  });
  return { positions: new Float32Array(bits.buffer.slice(0, total * 12)), indices };
}
