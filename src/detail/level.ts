import type { Geometry } from '../geometry/geometry.js';

/** A simpler version of a whole mesh. A mesh's levels are listed from fine to coarse, without the mesh itself. */
export interface Level {
  /** It has the mesh's pivot, bounds and kinds of vertex data, so it is drawn with the same row, material and features. */
  readonly geometry: Geometry;
  /** How far it strays from the mesh, in the mesh's units. Each level's is at least that of the one before. */
  readonly error: number;
}
