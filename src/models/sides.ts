// STL, OBJ and PLY do not say whether backs are drawn, and exporters keep to no winding. So both sides are, unless a part
// proves to be a solid: closed, and facing out. Then its backs can never show, and a section through it is capped.
import { cached } from '../math/arrays.js';
import type { Material, ModelNode, Primitive, Slices } from './types.js';

/** Equal for equal places. Doubling drops the sign bit, so that -0 is 0. */
function hashOf(bits: Int32Array, at: number): number {
  let hash = 0;
  for (let axis = 0; axis < 3; axis++) {
    const word = bits[at + axis];
    hash = Math.imul(hash ^ (hash >>> 15) ^ (word << 1 ? word : 0), 0x85ebca6b);
  }
  return hash ^ (hash >>> 16);
}

/** An edge and its reverse add up to 0, and nothing else is likely to. */
const edgeOf = (from: number, to: number): number => Math.imul(from, to ^ (to >>> 13)) - Math.imul(to, from ^ (from >>> 13));

async function isSolid(primitives: Primitive[], slices: Slices): Promise<boolean> {
  let [unpaired, volume] = [0, 0];
  for (const { positions: p, indices } of primitives) {
    const bits = new Int32Array(p.buffer, p.byteOffset, p.length);
    const at = (corner: number): number => (indices ? indices[corner] : corner) * 3;
    await slices.each((indices?.length ?? p.length / 3) / 3, (from, to) => {
      let edges = 0,
        sum = 0;
      for (let face = from; face < to; face++) {
        const a = at(face * 3),
          b = at(face * 3 + 1),
          c = at(face * 3 + 2);
        const u = hashOf(bits, a),
          v = hashOf(bits, b),
          w = hashOf(bits, c);
        edges = (edges + edgeOf(u, v) + edgeOf(v, w) + edgeOf(w, u)) | 0;
        sum += p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]) + p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]);
        sum += p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
      }
      unpaired = (unpaired + edges) | 0;
      volume += sum;
    });
  }
  return !unpaired && volume > 0;
}

export async function showBacksOfShells(nodes: ModelNode[], slices: Slices): Promise<void> {
  const twoSided = new Map<Material | undefined, Material>();
  for (const node of nodes) {
    const surfaces = node.primitives.filter(({ topology }) => topology === 'triangles');
    if (await isSolid(surfaces, slices)) continue;
    for (const each of surfaces) each.material = cached(twoSided, each.material, () => ({ ...each.material, doubleSided: true }));
  }
}
