// Turns web-ifc's triangles, which each have vertices of their own, into compact meshes that face outwards.
import { enclosedVolume } from '../../geometry/closed.js';
import { creasedMesh } from '../../geometry/creased.js';
import type { IfcMesh } from './types.js';

/** A position and a normal. */
const STRIDE = 6;

/** The same for equal meshes. It has 52 bits, so that different ones do not collide. */
export function fingerprintOf(vertices: Float32Array, indices: Uint32Array): number {
  const words = new Int32Array(vertices.buffer, vertices.byteOffset, vertices.length);
  let [low, high] = [indices.length, 0];
  for (const index of indices) {
    for (let at = index * STRIDE; at < index * STRIDE + 3; at++) {
      low = Math.imul(low ^ (low >>> 15) ^ words[at], 0x85ebca6b);
      high = Math.imul(high ^ (high >>> 13) ^ words[at], 0xc2b2ae35) + (low >>> 7);
    }
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** Takes over `indices`. */
export function compactMesh(vertices: Float32Array, indices: Uint32Array): IfcMesh {
  const positions = new Float32Array(vertices.length / 2);
  for (let at = 0; at < positions.length; at++) {
    positions[at] = vertices[at * 2 - (at % 3)];
    if (!Number.isFinite(positions[at])) throw new Error('a vertex is not at a finite place');
  }
  // web-ifc turns a mirrored solid inside out, for renderers that ignore the mirroring. Some files have solids that way, too.
  const volume = enclosedVolume({ positions, indices });
  if (volume < 0) indices.reverse();
  return { ...creasedMesh(positions, indices), closed: Math.abs(volume) > 0 };
}
