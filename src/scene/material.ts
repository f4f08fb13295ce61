// A model's material as a style.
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

/** `pictures` are the model's images, with null for those that could not be read. */
export function styleOfMaterial(source: Material, pictures: readonly (Picture | null | undefined)[]): Partial<Style> {
  const { roughness, metalness, unlit, doubleSided, map, metalRoughMap, normalMap, occlusionMap, emissiveMap } = source;
  // A texture is premultiplied only where its alpha is coverage.
  const textureOf = (texture?: ModelTexture, covers = false): Texture | undefined => {
    const picture = texture && pictures[texture.image];
    return picture ? { ...texture, picture: covers ? picture : (picture.straight ?? picture) } : undefined;
  };
  const textures = [map, metalRoughMap, normalMap, occlusionMap, emissiveMap].map((texture, slot) =>
    textureOf(texture, !slot && source.alphaMode !== 'OPAQUE'),
  );
  const layerMaps = Object.entries(source.layers?.maps ?? {}).map(([name, texture]) => [name, textureOf(texture)]);
  const layerTextures = Object.fromEntries(layerMaps.filter(([, texture]) => texture));
  // Without its map, an emissive factor of 1 would light the whole surface.
  const emissive = emissiveMap && !textures[4] ? undefined : source.emissive;
  const style = { material: { ...source, emissive, textures, layerTextures }, roughness, metalness, unlit, doubleSided };
  return Object.fromEntries(Object.entries(style).filter(([, value]) => value !== undefined));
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
