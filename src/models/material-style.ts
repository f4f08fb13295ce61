// A model's material as a style.
import type { Texture } from '../scene/material.js';
import type { Picture } from '../scene/picture.js';
import type { Style } from '../scene/style.js';
import type { Material, ModelTexture } from './types.js';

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
