// Pages' materials. All that a scene uses are cases of one function, so shapes share draws whichever they have.
import type { CustomMaterial } from '../../src/scene/custom-material.js';
import type { Frame } from '../frame.js';
import { Pool, Slots } from '../memory/pool.js';
import { type Feature, type Pass, Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { MATERIAL } from '../surfaces/material.wgsl.js';
import type { CustomShading } from '../surfaces/materials.js';
import { SurfaceValues } from '../surfaces/values.js';
import { customizeWgsl } from './materials.wgsl.js';

class CustomMaterials extends Subsystem implements Pass, CustomShading {
  static readonly id = 'CustomMaterials';
  readonly #caseNumbers = new Slots();
  /** By text, so that materials which differ only in `params` add nothing to the shader. */
  readonly #cases = new Pool<string, number>(
    () => {
      this.#wgsl = undefined;
      return this.#caseNumbers.take();
    },
    (number) => {
      this.#wgsl = undefined;
      this.#caseNumbers.free(number);
    },
  );
  /** Each has an entry of the material table, whose `custom` is its case, and whose `maps` hold its `params`. */
  readonly #entries = new Pool<CustomMaterial, number>(
    ({ source }) => {
      const { slots, table } = this.scene.materials;
      const entry = slots.take();
      MATERIAL.write(table, entry * MATERIAL.words, { custom: this.#cases.acquire(source) });
      return entry;
    },
    (entry, { source }) => {
      this.#cases.release(source);
      this.scene.materials.slots.free(entry);
    },
  );
  #wgsl?: string;

  constructor(scene: GpuScene) {
    super(scene);
    scene.materials.custom = this;
  }

  acquire(material: CustomMaterial): number {
    return this.#entries.acquire(material);
  }

  release(material: CustomMaterial): void {
    this.#entries.release(material);
  }

  get wgsl(): string {
    if (this.#wgsl) return this.#wgsl;
    const sources = new Map<number, string>();
    this.#cases.forEach((number, source) => sources.set(number, source));
    return (this.#wgsl = customizeWgsl(sources));
  }

  prepare(frame: Frame): void {
    const { table } = this.scene.materials;
    this.#entries.forEach((entry, { params, animated }) => {
      new Uint32Array(params.buffer).forEach((word, at) => table.update(entry * MATERIAL.words + MATERIAL.at.maps + at, word));
      frame.animating ||= animated;
    });
  }
}

export const customMaterialFeature: Feature = { passes: [CustomMaterials], services: [SurfaceValues] };
