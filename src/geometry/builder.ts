import { cross, subtract } from '../math/vectors.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { Geometry } from './geometry.js';

/** A point of a profile that is turned about Y: its radius and height, and the same two parts of its normal. */
export type ProfilePoint = readonly [radius: number, y: number, normalOut: number, normalUp: number];

/** Collects the faces of a primitive. */
export class Builder {
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly uvs: number[] = [];
  private readonly indices: number[] = [];

  private vertex(position: Vec3, normal: Vec3, uv: Vec2): number {
    this.positions.push(...position);
    this.normals.push(...normal);
    return this.uvs.push(...uv) / 2 - 1;
  }

  /** A flat face, counter-clockwise from the bottom left of its image: a quad, or a triangle with its apex last. */
  face(...corners: Vec3[]): this {
    const [a, b, c] = corners;
    const normal = cross(subtract(b, a), subtract(c, a));
    const uvs: Vec2[] = [
      [0, 1],
      [1, 1],
      [corners.length === 3 ? 0.5 : 1, 0],
      [0, 0],
    ];
    const [first] = corners.map((corner, index) => this.vertex(corner, normal, uvs[index]));
    for (let last = 2; last < corners.length; last++) this.indices.push(first, first + last - 1, first + last);
    return this;
  }

  /** Turns a profile, listed from the top down, about Y. The image's middle faces +Z; on a flat profile it lies as on a plane. */
  lathe(segments: number, profile: readonly ProfilePoint[]): this {
    const first = this.uvs.length / 2;
    profile.forEach(([radius, y, out, up], ring) => {
      const flat = profile[0][1] === profile.at(-1)![1];
      for (let step = 0; step <= segments; step++) {
        const turn = ((step % segments) / segments) * 2 * Math.PI;
        const x = -Math.sin(turn),
          z = -Math.cos(turn);
        const uv: Vec2 = flat ? [0.5 + x * radius, 0.5 + z * radius * up] : [step / segments, ring / (profile.length - 1)];
        const below = this.vertex([x * radius, y, z * radius], [x * out, up, z * out], uv);
        const above = below - segments - 1;
        if (above < first || step === segments) continue;
        if (radius > 0) this.indices.push(above, below, below + 1);
        if (profile[ring - 1][0] > 0) this.indices.push(above, below + 1, above + 1);
      }
    });
    return this;
  }

  build(): Geometry {
    return new Geometry({
      positions: new Float32Array(this.positions),
      normals: new Float32Array(this.normals),
      uvs: new Float32Array(this.uvs),
      indices: new Uint32Array(this.indices),
      common: true,
    });
  }
}
