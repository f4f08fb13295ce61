// A glTF's materials, with the specification's defaults filled in.
import type { GLTF } from '@gltf-transform/core';
import type { Vec2 } from '../../math/types.js';
import { toSrgb } from '../../values/color.js';
import type { Material, ModelTexture, Wrap } from '../types.js';
import { item } from './check.js';
import { numberIn, readLayers } from './layers.js';

interface TextureTransform {
  texCoord?: number;
  offset?: Vec2;
  rotation?: number;
  scale?: Vec2;
}

interface MaterialExtensions {
  KHR_materials_unlit?: object;
  KHR_materials_emissive_strength?: { emissiveStrength?: number };
  KHR_materials_pbrSpecularGlossiness?: {
    diffuseFactor?: number[];
    diffuseTexture?: GLTF.ITextureInfo;
    glossinessFactor?: number;
  };
}

export interface GltfMaterial {
  readonly material: Material;
  /** The `TEXCOORD_n` sets that become a primitive's `uvs` and `uvs2`, and so what a texture's `uvSet` of 0 or 1 means. */
  readonly uvSets: readonly number[];
}

const NEAREST = 9728;
const wrapOf = (mode?: number): Wrap => (mode === 33071 ? 'clamp-to-edge' : mode === 33648 ? 'mirror-repeat' : 'repeat');

function readTexture(json: GLTF.IGLTF, info?: GLTF.ITextureInfo): ModelTexture | undefined {
  if (!info) return undefined;
  const { source, sampler } = item(json.textures, info.index, 'texture');
  if (source === undefined) return undefined;
  const { wrapS, wrapT, magFilter } = json.samplers?.[sampler!] ?? {};
  const transform: TextureTransform = info.extensions?.KHR_texture_transform ?? {};
  const { texCoord = info.texCoord ?? 0, offset = [0, 0], rotation = 0, scale = [1, 1] } = transform;
  const wrap = [wrapOf(wrapS), wrapOf(wrapT)] as const;
  return { image: source, uvSet: texCoord, wrap, nearest: magFilter === NEAREST, offset, rotation, scale };
}

export function readMaterial(json: GLTF.IGLTF, index: number, report: (problem: string) => void): GltfMaterial {
  const source = item(json.materials, index, 'material');
  const { pbrMetallicRoughness: pbr = {}, emissiveFactor = [0, 0, 0], normalTexture, occlusionTexture } = source;
  const extensions: MaterialExtensions = source.extensions ?? {};
  const layered = extensions.KHR_materials_unlit ? undefined : readLayers(source.extensions ?? {});
  const glossy = extensions.KHR_materials_pbrSpecularGlossiness;
  const [red, green, blue, alpha = 1] = (glossy ? glossy.diffuseFactor : pbr.baseColorFactor) ?? [1, 1, 1];
  const strength = extensions.KHR_materials_emissive_strength?.emissiveStrength ?? 1;
  const emissive = emissiveFactor.map((value) => toSrgb(value * strength));
  const material: Material = {
    color: [toSrgb(red), toSrgb(green), toSrgb(blue), alpha],
    metalness: glossy ? 0 : (pbr.metallicFactor ?? 1),
    roughness: glossy ? 1 - numberIn(glossy.glossinessFactor, 1) : (pbr.roughnessFactor ?? 1),
    emissive: [emissive[0], emissive[1], emissive[2]],
    unlit: extensions.KHR_materials_unlit && true,
    doubleSided: source.doubleSided || undefined,
    alphaMode: source.alphaMode ?? 'OPAQUE',
    alphaCutoff: source.alphaCutoff ?? 0.5,
    normalScale: normalTexture?.scale ?? 1,
    occlusionStrength: occlusionTexture?.strength ?? 1,
    ...(layered && { layers: layered.layers }),
  };

  // A vertex has room for two sets, which go to the textures that show most.
  const uvSets: number[] = [];
  const textures: ModelTexture[] = [];
  const take = (info?: GLTF.ITextureInfo): ModelTexture | undefined => {
    const texture = readTexture(json, info);
    if (!texture) return undefined;
    if (uvSets.length < 2 && !uvSets.includes(texture.uvSet)) uvSets.push(texture.uvSet);
    if (uvSets.includes(texture.uvSet)) return textures[textures.push(texture) - 1];
    report(`texture ${info!.index} is left out of material ${index}, which uses more than two sets of texture coordinates`);
    return undefined;
  };
  for (const [slot, info] of [
    ['map', glossy ? glossy.diffuseTexture : pbr.baseColorTexture],
    ['emissiveMap', source.emissiveTexture],
    ['normalMap', normalTexture],
    ['metalRoughMap', glossy ? undefined : pbr.metallicRoughnessTexture],
    ['occlusionMap', occlusionTexture],
  ] as const) {
    const texture = take(info);
    if (texture) material[slot] = texture;
  }
  for (const [slot, info] of layered?.textures ?? []) layered!.layers.maps[slot] = take(info);
  // The `map` attribute reads the first set.
  if (uvSets.length < 2 && !uvSets.includes(0)) uvSets.push(0);
  uvSets.sort((a, b) => a - b);
  for (const texture of textures) texture.uvSet = uvSets.indexOf(texture.uvSet);
  return { material, uvSets };
}
