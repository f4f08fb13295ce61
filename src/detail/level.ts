import type { Geometry } from '../geometry/geometry.js';
import { clamp } from '../math/vectors.js';

/** A simpler version of a whole mesh. A mesh's levels are listed from fine to coarse, without the mesh itself. */
export interface Level {
  /** Triangles of the mesh's own vertices. */
  readonly indices: Uint32Array;
  /** How far it strays from the mesh, in the mesh's units. Each level's is at least that of the one before. */
  readonly error: number;
}

/** A level of a round primitive, which has vertices of its own. */
export interface RoundLevel extends Level {
  readonly geometry: Geometry;
  /** It is the half about +Z, and must be turned to the eye. */
  readonly isDome?: boolean;
}

const SLIGHT_ERROR = 1 / 160;
const MAX_WEIGHT = 8;

/**
 * Half a pixel is not seen on a large thing, but changes the whole look of one that is four pixels wide, and of a crowd of those.
 * So an error counts for more as it passes a slight share of its mesh's radius, up to a limit.
 */
export const weightedError = (error: number, radius: number): number =>
  error * clamp(error / radius / SLIGHT_ERROR, 1, MAX_WEIGHT);
