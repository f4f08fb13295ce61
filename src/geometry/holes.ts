/**
 * Leaves out the triangles that touch a missing vertex, in place. They shrink to a point of what is left, and so do the vertices
 * that only they used: nothing draws, picks or measures those, and no index shifts. Returns the indices, or none if nothing is left.
 */
export function cutHoles(positions: Float32Array, indices: Uint32Array, isMissing: (vertex: number) => boolean): Uint32Array {
  const used = new Uint8Array(positions.length / 3);
  const isCut = (at: number): boolean => isMissing(indices[at]) || isMissing(indices[at + 1]) || isMissing(indices[at + 2]);
  let first = 0;
  while (first < indices.length && isCut(first)) first += 3;
  if (first === indices.length) {
    positions.fill(0);
    return new Uint32Array(0);
  }
  let near = indices[first];
  for (let at = 0; at < indices.length; at += 3) {
    if (isCut(at)) indices.fill(near, at, at + 3);
    else used[(near = indices[at])] = used[indices[at + 1]] = used[indices[at + 2]] = 1;
  }
  for (let vertex = 0; vertex < used.length; vertex++) {
    if (used[vertex]) near = vertex;
    else positions.copyWithin(vertex * 3, near * 3, near * 3 + 3);
  }
  return indices;
}
