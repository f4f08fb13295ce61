// Materials with glTF's extensions: gloss, fabric, films and glass. Models bring this, so that other scenes never load it.
import type { LayerMap } from '../../src/models/types.js';
import type { SurfaceMaterial } from '../../src/scene/material.js';
import { ROOT } from '../../src/scene/tree.js';
import { type Frame, ORDER } from '../frame.js';
import { MAP_UNITS } from '../layout.js';
import { type Feature, type Pass, Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { MATERIAL } from '../surfaces/material.wgsl.js';
import type { MaterialDraft, MaterialLayers } from '../surfaces/materials.js';
import { featuresOfSurfaces, planSurfaces, type SurfaceVariant } from '../surfaces/opaque.js';
import { COATED, GLASS, IRIDESCENT, LAYER_MAPS, LAYERED } from '../surfaces/surface.wgsl.js';
import { Images } from '../textures/images.js';
import { alphaTestWgsl } from './alpha-test.wgsl.js';
import { freeBackdrop, prepareBackdrop } from './backdrop.js';
import { dataMapsWgsl } from './data-maps.wgsl.js';
import { FACTORS, MAP_TARGETS, placeOf } from './factors.js';
import { layersWgsl } from './layers.wgsl.js';

const GLASS_VARIANT: SurfaceVariant = { without: 0, only: GLASS };

class LayersPass extends Subsystem implements Pass, MaterialLayers {
  static readonly id = 'LayersPass';
  readonly wgsl = layersWgsl;
  readonly dataMapsWgsl = dataMapsWgsl;
  readonly alphaTestWgsl = alphaTestWgsl;
  /** The materials in use that let light through. */
  #glasses = 0;

  constructor(scene: GpuScene) {
    super(scene);
    scene.materials.layers = this;
  }

  /** The material's entry leads to one that holds its factors, and that to one for each map. */
  write({ layers, layerTextures = {} }: SurfaceMaterial, draft: MaterialDraft): void {
    const { table } = this.scene.materials;
    const maps = Object.keys(layerTextures) as LayerMap[];
    const vectors = Object.values(FACTORS).flatMap((read) => read(layers!, (map) => maps.includes(map)));
    MATERIAL.write(table, draft.addEntry(), { maps: vectors });
    for (const map of maps) {
      const [factor, channels, srgb] = MAP_TARGETS[map];
      const start = draft.addEntry();
      const bound = draft.writeMap(layerTextures[map]!, srgb ? 'color' : 'data', start + MATERIAL.at.maps);
      const unit = this.#unitFor(bound, draft.units);
      if (unit < 0)
        this.scene.report(ROOT, `a ${map} map is left out: the limit is ${MAP_UNITS} sizes and samplers in a material`);
      const mask = [...'rgba'].map((channel) => +(unit >= 0 && channels.includes(channel)));
      table.f32.set([...mask, placeOf(factor), Math.max(unit, 0)], start + MATERIAL.at.maps + 8);
    }
    draft.features |= LAYERED | (maps.length && LAYER_MAPS) | (layers!.clearcoat && COATED);
    draft.features |= (layers!.iridescence && IRIDESCENT) | (layers!.transmission && GLASS);
    if (layers!.transmission) this.#glasses++;
  }

  /** Images of one size are layers of one texture, so most maps can share a unit with another. -1 if none is left. */
  #unitFor(bound: NonNullable<MaterialDraft['units'][number]>, units: MaterialDraft['units']): number {
    const shared = units.findIndex((unit) => unit?.array === bound.array && unit.sampler === bound.sampler);
    if (shared >= 0) return shared;
    for (let unit = 0; unit < MAP_UNITS; unit++) if ((units[unit] ??= bound) === bound) return unit;
    return -1;
  }

  release(features: number): void {
    if (features & GLASS) this.#glasses--;
  }

  prepare(frame: Frame): void {
    if (!this.#glasses) return freeBackdrop(frame);
    frame.backdrop = prepareBackdrop(frame, ORDER.glass);
    if (featuresOfSurfaces(frame) & GLASS) frame.draw(ORDER.glass, planSurfaces(frame, GLASS_VARIANT));
  }
}

export const layersFeature: Feature = { passes: [LayersPass], services: [Images] };
