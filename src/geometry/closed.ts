// Whether triangles close round a volume, and face out of it.
import { cached } from '../math/arrays.js';

interface Surface {
  readonly positions: Float32Array;
  readonly indices?: Uint32Array;
  /** Where it is one pose of another. */
  readonly rest?: Surface;
}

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

/** Adds up triangles, of any number of surfaces. */
export class Shell {
  private unpaired = 0;
  private volume = 0;

  add({ positions: p, indices }: Surface, from: number, to: number): this {
    const bits = new Int32Array(p.buffer, p.byteOffset, p.length);
    const at = (corner: number): number => (indices ? indices[corner] : corner) * 3;
    let { unpaired, volume } = this;
    for (let face = from; face < to; face++) {
      const a = at(face * 3),
        b = at(face * 3 + 1),
        c = at(face * 3 + 2);
      const u = hashOf(bits, a),
        v = hashOf(bits, b),
        w = hashOf(bits, c);
      unpaired = (unpaired + edgeOf(u, v) + edgeOf(v, w) + edgeOf(w, u)) | 0;
      volume += p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]) + p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]);
      volume += p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
    }
    return Object.assign(this, { unpaired, volume });
  }

  get closed(): boolean {
    return !this.unpaired && this.volume > 0;
  }
}

const known = new WeakMap<Surface, boolean>();

export function isClosed(posed: Surface): boolean {
  const surface = posed.rest ?? posed;
  return cached(known, surface, () => new Shell().add(surface, 0, surface.indices!.length / 3).closed);
}
