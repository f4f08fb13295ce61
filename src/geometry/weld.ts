/** The search yields after this many vertices. */
const STEP = 8192;
/** Vertices closer than this share of the mesh's size are one. */
export const WELD = 1e-6;

/** An open-addressed table of numbers, each stored plus one, with room for `count`. */
export const tableFor = (count: number): Uint32Array => new Uint32Array(2 ** (33 - Math.clz32(count)));

export function hash(a: number, b: number, c = 0): number {
  const mixed = Math.imul(Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b) ^ c, 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
}

/** For each vertex, the first that is in the same place. Meshes repeat them wherever normals or uvs differ. */
export function* weld(positions: Float32Array, spacing: number): Generator<void, Uint32Array> {
  const cell = (at: number): number => Math.round(positions[at] / spacing);
  const firsts = new Uint32Array(positions.length / 3);
  const table = tableFor(firsts.length);
  for (let vertex = 0; vertex < firsts.length; vertex++) {
    const x = cell(vertex * 3),
      y = cell(vertex * 3 + 1),
      z = cell(vertex * 3 + 2);
    for (let slot = hash(x, y, z); ; slot++) {
      const other = (table[slot & (table.length - 1)] ||= vertex + 1) - 1;
      firsts[vertex] = other;
      if (cell(other * 3) === x && cell(other * 3 + 1) === y && cell(other * 3 + 2) === z) break;
    }
    if (vertex % STEP === STEP - 1) yield;
  }
  return firsts;
}
