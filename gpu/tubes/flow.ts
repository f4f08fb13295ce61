// Gives surfaces their bands, and keeps frames coming while one that has them is in view.
import type { Geometry } from '../../src/geometry/geometry.js';
import type { Repeated } from '../../src/instances/repeated.js';
import { type Changes, CONTENT } from '../../src/scene/changes.js';
import { viewTest } from '../../src/scene/measure.js';
import type { Frame } from '../frame.js';
import { type Feature, type Pass, Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { bandsWgsl } from './bands.wgsl.js';

class FlowPass extends Subsystem implements Pass {
  readonly #rows = new Set<number>();

  constructor(scene: GpuScene) {
    super(scene);
    scene.materials.bandsWgsl = bandsWgsl;
  }

  sync({ rows, bits, count, union }: Changes): void {
    for (let index = 0; union & CONTENT && index < count; index++) {
      const row = rows[index];
      if (!(bits[row] & CONTENT)) continue;
      const content = this.scene.store.shown(row);
      if ((((content as Repeated | undefined)?.one ?? content) as Geometry | undefined)?.flow) this.#rows.add(row);
      else this.#rows.delete(row);
    }
  }

  prepare(frame: Frame): void {
    if (this.#rows.size) frame.animating ||= [...this.#rows].some(viewTest(this.scene.store, frame.view));
  }
}

export const flowFeature: Feature = { passes: [FlowPass] };
