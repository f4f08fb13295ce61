// What a style holds of a model's material.
import type { LayerMap, Material, ModelTexture } from '../models/types.js';
import type { Picture } from './picture.js';
import type { Style } from './style.js';

export interface Texture extends Omit<ModelTexture, 'image'> {
  readonly picture: Picture;
}

/** What a model's material has that attributes cannot say. `color` multiplies the row's; `emissive` may pass 1. */
export interface SurfaceMaterial extends Pick<
  Material,
  'color' | 'emissive' | 'alphaMode' | 'alphaCutoff' | 'normalScale' | 'occlusionStrength' | 'layers' | 'doubleSided'
> {
  /** Base colour, metallic-roughness, normal, occlusion and emissive. */
  readonly textures: readonly (Texture | undefined)[];
  readonly layerTextures?: Partial<Record<LayerMap, Texture>>;
}

/** Thin glass that is no rougher than this neither bends nor blurs what is behind it. */
export const CLEAR_ROUGHNESS = 0.1;

/** Whether a style needs blending where the row's own colour and opacity do not. */
export function isSeeThrough({ map, material, custom, roughness, clip }: Style, translucentVertices: boolean): boolean {
  if (map?.opaque === false || custom?.blends) return true;
  if (!material) return translucentVertices;
  const { alphaMode = 'BLEND', color, textures, layers } = material;
  // Clear glass blends, and so shows translucent things too. Cut glass does, so that it shows its inside.
  if (layers?.transmission && (clip || (!layers.thickness && roughness <= CLEAR_ROUGHNESS))) return true;
  return alphaMode === 'BLEND' && (translucentVertices || (color?.[3] ?? 1) < 1 || textures[0]?.picture.opaque === false);
}
