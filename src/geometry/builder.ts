import type { Vec2, Vec3 } from '../math/types.js';
import { cross, subtract } from '../math/vectors.js';
import { Geometry } from './geometry.js';

/** Collects the faces of a primitive. */
export class Builder {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];
  readonly indices: number[] = [];

  /** Returns the vertex's index. */
  vertex(position: Vec3, normal: Vec3, uv: Vec2): number {
    this.#positions.push(...position);
    this.#normals.push(...normal);
    return this.#uvs.push(...uv) / 2 - 1;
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

  build(): Geometry {
    return new Geometry({
      positions: new Float32Array(this.#positions),
      normals: new Float32Array(this.#normals),
      uvs: new Float32Array(this.#uvs),
      indices: new Uint32Array(this.indices),
      common: true,
    });
  }
}

/** A getter for a primitive, which builds it on first use. */
export function primitive(build: (builder: Builder) => void): () => Geometry {
  let geometry: Geometry | undefined;
  return () => {
    if (geometry) return geometry;
    const builder = new Builder();
    build(builder);
    return (geometry = builder.build());
  };
}

/** Which of the box primitive's faces look up X, Y and Z, and which look down them. */
export const BOX_FACES = { up: [1, 4, 0], down: [3, 5, 2] };
