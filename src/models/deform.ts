// Morphs and skins on the CPU. The result is an ordinary mesh, so picks, bounds, shadows and edges all follow it.
import { AFFINE } from '../math/affine.js';
import type { Primitive } from './types.js';

export const canDeform = ({ targets, influences }: Primitive, skinned: boolean): boolean =>
  Boolean(targets?.length || (skinned && influences?.length));

function morph(rest: Float32Array, offsets: (Float32Array | undefined)[], weights: readonly number[]): Float32Array {
  const out = rest.slice();
  offsets.forEach((offset, target) => {
    const weight = weights[target];
    if (offset && weight) for (let i = 0; i < out.length; i++) out[i] += weight * offset[i];
  });
  return out;
}

/** `joints` holds an affine transform for each joint, from the bind pose to the mesh's space. */
export function deform(
  primitive: Primitive,
  morphWeights: readonly number[],
  joints: Float64Array | undefined,
): Pick<Primitive, 'positions' | 'normals'> {
  const { targets = [], influences = [] } = primitive;
  const positions = morph(
    primitive.positions,
    targets.map((target) => target.positions),
    morphWeights,
  );
  const normals =
    primitive.normals &&
    morph(
      primitive.normals,
      targets.map((target) => target.normals),
      morphWeights,
    );

  for (let vertex = 0; joints && vertex < positions.length / 3; vertex++) {
    const at = vertex * 3;
    const x = positions[at],
      y = positions[at + 1],
      z = positions[at + 2];
    const nx = normals ? normals[at] : 0,
      ny = normals ? normals[at + 1] : 0,
      nz = normals ? normals[at + 2] : 0;
    let total = 0,
      px = 0,
      py = 0,
      pz = 0,
      qx = 0,
      qy = 0,
      qz = 0;
    for (let set = 0; set < influences.length; set++) {
      const { joints: indices, weights } = influences[set];
      for (let slot = vertex * 4; slot < vertex * 4 + 4; slot++) {
        const weight = weights[slot];
        const m = (indices[slot] | 0) * AFFINE;
        if (!(weight > 0 && m >= 0 && m < joints.length)) continue;
        total += weight;
        px += weight * (joints[m] * x + joints[m + 3] * y + joints[m + 6] * z + joints[m + 9]);
        py += weight * (joints[m + 1] * x + joints[m + 4] * y + joints[m + 7] * z + joints[m + 10]);
        pz += weight * (joints[m + 2] * x + joints[m + 5] * y + joints[m + 8] * z + joints[m + 11]);
        qx += weight * (joints[m] * nx + joints[m + 3] * ny + joints[m + 6] * nz);
        qy += weight * (joints[m + 1] * nx + joints[m + 4] * ny + joints[m + 7] * nz);
        qz += weight * (joints[m + 2] * nx + joints[m + 5] * ny + joints[m + 8] * nz);
      }
    }
    if (!total) continue;
    // Quantised weights do not quite add up to one.
    positions[at] = px / total;
    positions[at + 1] = py / total;
    positions[at + 2] = pz / total;
    if (!normals) continue;
    normals[at] = qx;
    normals[at + 1] = qy;
    normals[at + 2] = qz;
  }
  return { positions, normals };
}
