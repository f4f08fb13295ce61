// The simpler versions of a scene's meshes.
import type { Level } from '../../src/detail/level.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { Subsystem } from '../painter.js';

export class MeshLevels extends Subsystem {
  static readonly id = 'MeshLevels';
  /** Rises whenever `of` may answer differently. */
  revision = 0;
  readonly #levels = new WeakMap<Geometry, readonly Level[]>();

  /** Undefined until they are built, and for a mesh that gains nothing. */
  of(geometry: Geometry): readonly Level[] | undefined {
    return this.#levels.get(geometry);
  }

  /** Resolves once nothing is being built. */
  async settled(): Promise<void> {}
}
