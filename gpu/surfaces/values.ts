// Lends surfaces the WGSL for what has `READS_VALUES`, so that only scenes with values or a page's material load it.
import type { GpuScene } from '../scene.js';
import { VALUES_WGSL, withValues } from './values.wgsl.js';

export class SurfaceValues {
  static readonly id = 'SurfaceValues';
  /** For `opaqueWgsl`. */
  readonly wgsl = VALUES_WGSL.join('');
  readonly chunkOf = withValues;

  constructor(scene: GpuScene) {
    scene.surfaceValues = this;
  }
}
