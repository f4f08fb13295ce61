// Morphs and skins on the CPU. The result is an ordinary mesh, which picks, fits and edges can read.
import { AFFINE, IDENTITY, setMatrix } from '../math/affine.js';
import type { Influences, Primitive, Skin } from './types.js';

export const canDeform = ({ targets, influences }: Primitive, skinned: boolean): boolean =>
  Boolean(targets?.length || (skinned && influences?.length));

const inverseBindCache = new WeakMap<Skin, Float64Array>();

/** For each joint, the affine transform from the bind pose to its own space. */
export function inverseBindsOf(skin: Skin): Float64Array {
  const { joints, inverseBinds } = skin;
  if (inverseBindCache.has(skin)) return inverseBindCache.get(skin)!;
  const affines = new Float64Array(joints.length * AFFINE);
  joints.forEach((joint, slot) => {
    if (inverseBinds && joint >= 0) setMatrix(affines, slot * AFFINE, inverseBinds.subarray(slot * 16));
    else affines.set(IDENTITY, slot * AFFINE);
  });
  inverseBindCache.set(skin, affines);
  return affines;
}

/** `size` is the numbers for each vertex of `rest`. Offsets have three. */
function morph(rest: Float32Array, size: number, offsets: (Float32Array | undefined)[], weights: readonly number[]) {
  const out = rest.slice();
  offsets.forEach((offset, target) => {
    const weight = weights[target];
    if (!offset || !weight) return;
    for (let at = 0, from = 0; at < out.length; at += size, from += 3) {
      for (let axis = 0; axis < 3; axis++) out[at + axis] += weight * offset[from + axis];
    }
  });
  return out;
}

/** Moves points, if `shift` is 1, or turns directions, if it is 0. */
function skin(list: Float32Array, size: number, shift: number, influences: Influences[], joints: Float64Array): void {
  for (let at = 0, first = 0; at < list.length; at += size, first += 4) {
    const x = list[at],
      y = list[at + 1],
      z = list[at + 2];
    let total = 0,
      px = 0,
      py = 0,
      pz = 0;
    for (let set = 0; set < influences.length; set++) {
      const { joints: indices, weights } = influences[set];
      for (let slot = first; slot < first + 4; slot++) {
        const weight = weights[slot];
        const m = (indices[slot] | 0) * AFFINE;
        if (!(weight > 0 && m >= 0 && m < joints.length)) continue;
        total += weight;
        px += weight * (joints[m] * x + joints[m + 3] * y + joints[m + 6] * z + joints[m + 9] * shift);
        py += weight * (joints[m + 1] * x + joints[m + 4] * y + joints[m + 7] * z + joints[m + 10] * shift);
        pz += weight * (joints[m + 2] * x + joints[m + 5] * y + joints[m + 8] * z + joints[m + 11] * shift);
      }
    }
    if (!total) continue;
    // Quantised weights do not quite add up to one.
    list[at] = px / total;
    list[at + 1] = py / total;
    list[at + 2] = pz / total;
  }
}

type Vertices = Pick<Primitive, 'positions' | 'normals' | 'tangents'>;

/** `joints` holds an affine transform for each joint, from the bind pose to the mesh's space. */
export function deform(primitive: Primitive, morphWeights: readonly number[], joints: Float64Array | undefined): Vertices {
  const { targets = [], influences = [] } = primitive;
  const pose = (name: keyof Vertices, size: number, shift: number): Float32Array | undefined => {
    const rest = primitive[name];
    const offsets = targets.map((target) => target[name]);
    const list = rest && morph(rest, size, offsets, morphWeights);
    if (list && joints) skin(list, size, shift, influences, joints);
    return list;
  };
  return { positions: pose('positions', 3, 1)!, normals: pose('normals', 3, 0), tangents: pose('tangents', 4, 0) };
}
