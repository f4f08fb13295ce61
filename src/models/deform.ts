// Morphs and skins on the CPU. The result is an ordinary mesh, so picks, bounds, shadows and edges follow it with no code of their own.
import type { Primitive } from './types.js';

export const canDeform = ({ targets, influences }: Primitive, skinned: boolean): boolean =>
  Boolean(targets?.length || (skinned && influences?.length));

function morph(out: Float32Array, rest: Float32Array, offsets: (Float32Array | undefined)[], weights: readonly number[]): void {
  out.set(rest);
  offsets.forEach((offset, target) => {
    const weight = weights[target];
    if (offset && weight) for (let i = 0; i < out.length; i++) out[i] += weight * offset[i];
  });
}

const blend = new Float64Array(16);

/** Poses `primitive` into `positions` and `normals`. `joints` holds a 4x4 matrix for each joint, from the bind pose to the mesh's space. */
export function deform(
  primitive: Primitive, morphWeights: readonly number[], joints: Float64Array | undefined, positions: Float32Array, normals?: Float32Array,
): void {
  const { targets = [], influences = [] } = primitive;
  morph(positions, primitive.positions, targets.map((target) => target.positions), morphWeights);
  if (normals) morph(normals, primitive.normals!.subarray(0, normals.length), targets.map((target) => target.normals), morphWeights);
  if (!joints || !influences.length) return;

  for (let vertex = 0; vertex < positions.length / 3; vertex++) {
    for (let i = 0; i < 15; i++) blend[i] = 0;
    let total = 0;
    for (const { joints: indices, weights } of influences) {
      for (let slot = vertex * 4; slot < vertex * 4 + 4; slot++) {
        const weight = weights[slot];
        const at = indices[slot] * 16;
        if (!(weight > 0 && at >= 0 && at < joints.length)) continue;
        total += weight;
        for (let i = 0; i < 15; i++) blend[i] += weight * joints[at + i];
      }
    }
    // Quantised weights do not quite add up to one.
    if (total) transform(positions, vertex * 3, 1, 1 / total);
    if (total && normals) transform(normals, vertex * 3, 0, 1 / total);
  }
}

function transform(vectors: Float32Array, at: number, w: number, scale: number): void {
  const x = vectors[at];
  const y = vectors[at + 1];
  const z = vectors[at + 2];
  for (let i = 0; i < 3; i++) vectors[at + i] = (blend[i] * x + blend[4 + i] * y + blend[8 + i] * z + blend[12 + i] * w) * scale;
}
