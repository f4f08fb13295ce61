// Places along a Hilbert curve, by the method of Hamilton, "Compact Hilbert Indices" (2006). Unlike a Z curve it never jumps,
// so any run of places has a tight box.
const grayCode = (step: number): number => step ^ (step >> 1);
const rotateBits = (corner: number, by: number): number => (((corner << 3) | corner) >> (3 - by)) & 7;
/** For each of the curve's eight steps through a cube: the axis along which it crosses that step's own cube. */
const CROSSING = [0, 1, 1, 2, 2, 1, 1, 0];

/** A state is an entry corner and an axis. By state and corner: the next state, then the step in the low three bits. */
const TABLE = new Uint8Array(24 * 8);
for (let state = 0; state < 24; state++) {
  const [entry, axis] = [state & 7, state >> 3];
  for (let step = 0; step < 8; step++) {
    const next = (entry ^ rotateBits(step && grayCode((step - 1) & 6), axis + 1)) | (((axis + CROSSING[step] + 1) % 3) << 3);
    TABLE[(state << 3) | (entry ^ rotateBits(grayCode(step), axis + 1))] = (next << 3) | step;
  }
}

/** The place of a cell in a grid of 2 ** `levels` a side. */
export function hilbertIndex(x: number, y: number, z: number, levels: number): number {
  let place = 0;
  for (let level = levels - 1, found = 0; level >= 0; level--) {
    found = TABLE[(found & ~7) | ((x >> level) & 1) | (((y >> level) & 1) << 1) | (((z >> level) & 1) << 2)];
    place = (place << 3) | (found & 7);
  }
  return place;
}
