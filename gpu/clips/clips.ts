import type { Geometry } from '../../src/geometry/geometry.js';
import { Mirror } from '../memory/mirror.js';
import type { Resources } from '../memory/resources.js';

const noClipsWgsl = /* wgsl */ `fn isClipped(row: u32, position: vec3f) -> bool { return false; }`;

/** What shaders see of the scene's cuts. `Cuts`, which loads with the first, keeps it up to date. */
export class Clips {
  readonly table: Mirror;
  /** Set while anything is cut. */
  cutWgsl?: string;
  surfaceWgsl?: (features: number, samples: number) => string;
  /** Adds to a surface's features what cutting it needs. */
  mark: (features: number, geometry: Geometry) => number = (features) => features;

  constructor(resources: Resources) {
    this.table = new Mirror(resources, 'cuts');
  }

  get active(): boolean {
    return !!this.cutWgsl;
  }

  /** Gives `isClipped`, and depends on `active`. Needs `commonWgsl`. */
  get wgsl(): string {
    return this.cutWgsl ?? noClipsWgsl;
  }
}
