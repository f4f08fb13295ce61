// The whole levels of a scene's meshes, which are built for those that ask.
import type { Level } from '../../src/detail/level.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { meshOf, type Shape } from '../../src/instances/repeated.js';
import { UNIT } from '../../src/math/vectors.js';
import { Subsystem } from '../painter.js';
import { Builds } from './builds.js';

/** A smaller mesh has little to lose. */
const FEWEST_TRIANGLES = 128;
/** Small meshes share a job until it has this many triangles. */
const TRIANGLES_PER_JOB = 500_000;

/** They last as long as their geometry, whichever scene or device shows it. */
const built = new WeakMap<Geometry, readonly Level[]>();

export class MeshLevels extends Subsystem {
  static readonly id = 'MeshLevels';
  /** Rises whenever `of` may answer differently. */
  revision = 0;
  readonly #builds = this.scene.shared(Builds);
  readonly #asked = new WeakSet<Geometry>();
  #hasNews = false;
  #building = false;

  /** Undefined until they are built, and for a mesh that gains nothing. */
  of(geometry: Geometry): readonly Level[] | undefined {
    const levels = built.get(geometry);
    if (levels) return levels.length ? levels : undefined;
    if (geometry.triangles < FEWEST_TRIANGLES || geometry.rest) return;
    this.#asked.add(geometry);
    this.#hasNews = true;
    if (this.#building) return;
    this.#building = true;
    this.#builds.run((signal) => this.#build(signal));
  }

  /** Those that were asked for, and that a row still has. */
  #wanted(): Set<Geometry> {
    const { content, size } = this.scene.store;
    const wanted = new Set<Geometry>();
    for (let row = 0; row < size; row++) {
      const shape = content[row] as Shape | undefined;
      if (shape && this.#asked.has(meshOf(shape))) wanted.add(meshOf(shape));
    }
    return wanted;
  }

  async #build(signal: AbortSignal): Promise<void> {
    while (this.#hasNews) {
      // The rest of the frame asks first.
      await undefined;
      this.#hasNews = false;
      const before = this.#wanted();
      await this.#builds.rest(signal);
      const lasting = [...this.#wanted()].filter((geometry) => before.has(geometry));
      while (lasting.length) {
        const job: Geometry[] = [];
        for (let triangles = 0; lasting.length && triangles < TRIANGLES_PER_JOB; triangles += job.at(-1)!.triangles)
          job.push(lasting.pop()!);
        // The meshes of a job that fails are not tried again.
        const results = await this.#builds.simplify(job, { stretch: UNIT, clustered: false }, signal).catch(() => []);
        signal.throwIfAborted();
        job.forEach((geometry, index) => {
          built.set(geometry, (results[index] as Level[] | undefined) ?? []);
          this.#asked.delete(geometry);
        });
        this.revision++;
      }
    }
    this.#building = false;
  }
}
