// A model's material as a style.
import type { Material, ModelTexture } from '../models/types.js';
import type { Picture } from './picture.js';
import type { Style } from './style.js';

export interface Texture extends Omit<ModelTexture, 'image'> {
  readonly picture: Picture;
}

/** What a model's material has that attributes cannot say. `color` multiplies the row's; `emissive` may pass 1. */
export interface SurfaceMaterial extends Pick<
  Material,
  'color' | 'emissive' | 'alphaMode' | 'alphaCutoff' | 'normalScale' | 'occlusionStrength'
> {
  /** Base colour, metallic-roughness, normal, occlusion and emissive. */
  readonly textures: readonly (Texture | undefined)[];
}

/** `pictures` are the model's images, with null for those that could not be read. */
export function styleOfMaterial(source: Material, pictures: readonly (Picture | null | undefined)[]): Partial<Style> {
  const { roughness, metalness, unlit, doubleSided, map, metalRoughMap, normalMap, occlusionMap, emissiveMap } = source;
  const textures = [map, metalRoughMap, normalMap, occlusionMap, emissiveMap].map((texture, slot) => {
    const picture = texture && pictures[texture.image];
    // The texture is premultiplied only where its alpha is coverage.
    const covers = !slot && source.alphaMode !== 'OPAQUE';
    return picture ? { ...texture, picture: covers ? picture : (picture.straight ?? picture) } : undefined;
  });
  // Without its map, an emissive factor of 1 would light the whole surface.
  const emissive = emissiveMap && !textures[4] ? undefined : source.emissive;
  const style = { material: { ...source, emissive, textures }, roughness, metalness, unlit, doubleSided };
  return Object.fromEntries(Object.entries(style).filter(([, value]) => value !== undefined));
}

/** Whether a style needs blending where the row's own colour and opacity do not. */
export function isSeeThrough({ map, material }: Style, translucentVertices: boolean): boolean {
  if (map?.opaque === false) return true;
  if (!material) return translucentVertices;
  const { alphaMode = 'BLEND', color, textures } = material;
  return alphaMode === 'BLEND' && (translucentVertices || (color?.[3] ?? 1) < 1 || textures[0]?.picture.opaque === false);
}
