import type { Material as GltfMaterial, Texture, TextureInfo } from '@gltf-transform/core';
import type { EmissiveStrength, PBRSpecularGlossiness, Transform } from '@gltf-transform/extensions';
import type { Material, ModelTexture, Wrap } from '../types.js';

const NEAREST = 9728;
const wrapOf = (mode: number): Wrap => (mode === 33071 ? 'clamp-to-edge' : mode === 33648 ? 'mirror-repeat' : 'repeat');

/** glTF's colours are linear. */
export const toSrgb = (linear: number): number =>
  linear > 0.0031308 ? 1.055 * linear ** (1 / 2.4) - 0.055 : Math.max(0, linear * 12.92) || 0;

function describeTexture(texture: Texture | null, info: TextureInfo | null): ModelTexture | undefined {
  if (!texture || !info) return undefined;
  const transform = info.getExtension<Transform>('KHR_texture_transform');
  return {
    image: Number(texture.getName()),
    uvSet: transform?.getTexCoord() ?? info.getTexCoord(),
    wrap: [wrapOf(info.getWrapS()), wrapOf(info.getWrapT())],
    nearest: info.getMagFilter() === NEAREST,
    offset: transform?.getOffset() ?? [0, 0],
    rotation: transform?.getRotation() ?? 0,
    scale: transform?.getScale() ?? [1, 1],
  };
}

function describeMaterial(material: GltfMaterial): Material {
  // The retired specular-glossiness model has no base material to fall back to, so its diffuse stands in.
  const glossy = material.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
  const [red, green, blue, alpha = 1] = glossy?.getDiffuseFactor() ?? material.getBaseColorFactor();
  const strength = material.getExtension<EmissiveStrength>('KHR_materials_emissive_strength')?.getEmissiveStrength() ?? 1;
  const glow = material.getEmissiveFactor().map((value) => toSrgb(value * strength));
  return {
    color: [toSrgb(red), toSrgb(green), toSrgb(blue), alpha],
    metalness: glossy ? 0 : material.getMetallicFactor(),
    roughness: glossy
      ? Math.max(1 - glossy.getGlossinessFactor(), glossy.getSpecularGlossinessTexture() ? 0.5 : 0)
      : material.getRoughnessFactor(),
    emissive: [glow[0], glow[1], glow[2]],
    unlit: material.getExtension('KHR_materials_unlit') ? true : undefined,
    doubleSided: material.getDoubleSided() || undefined,
    alphaMode: material.getAlphaMode(),
    alphaCutoff: material.getAlphaCutoff(),
    normalScale: material.getNormalScale(),
    occlusionStrength: material.getOcclusionStrength(),
    map: glossy
      ? describeTexture(glossy.getDiffuseTexture(), glossy.getDiffuseTextureInfo())
      : describeTexture(material.getBaseColorTexture(), material.getBaseColorTextureInfo()),
    metalRoughMap: describeTexture(material.getMetallicRoughnessTexture(), material.getMetallicRoughnessTextureInfo()),
    normalMap: describeTexture(material.getNormalTexture(), material.getNormalTextureInfo()),
    occlusionMap: describeTexture(material.getOcclusionTexture(), material.getOcclusionTextureInfo()),
    emissiveMap: describeTexture(material.getEmissiveTexture(), material.getEmissiveTextureInfo()),
  };
}

export const describeMaterials = (materials: GltfMaterial[]): Map<GltfMaterial | null, Material> =>
  new Map(materials.map((material) => [material, describeMaterial(material)]));
