/** A simpler version of a whole mesh. A mesh's levels are listed from fine to coarse, without the mesh itself. */
export interface Level {
  /** Triangles of the mesh's own vertices. */
  readonly indices: Uint32Array;
  /** How far it strays from the mesh, in the mesh's units. Each level's is at least that of the one before. */
  readonly error: number;
}

export const MAX_LEVELS = 5;
