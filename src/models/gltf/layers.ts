// The KHR_materials extensions that change how a material reflects, with the specifications' defaults and ranges.
import type { GLTF } from '@gltf-transform/core';
import type { Vec3 } from '../../math/types.js';
import { clamp } from '../../math/vectors.js';
import type { LayerMap, Layers } from '../types.js';

type Extension = Record<string, unknown>;

/** Stands for infinity, which a shader has not. */
const HUGE = 1e30;

export const numberIn = (value: unknown, initial: number, low = 0, high = 1): number =>
  Number.isFinite(value) ? clamp(value as number, low, high) : initial;

function colorIn(value: unknown, initial: number, high = 1): Vec3 {
  const part = (index: number): number => numberIn((value as unknown[] | undefined)?.[index], initial, 0, high);
  return [part(0), part(1), part(2)];
}

/** Undefined if the material has none of them. The caller reads `textures` into the layers' `maps`. */
export function readLayers(extensions: Extension): { layers: Layers; textures: [LayerMap, GLTF.ITextureInfo][] } | undefined {
  let used = false;
  const named = (name: string): Extension => {
    const extension = extensions[`KHR_materials_${name}`] as Extension | undefined;
    used ||= !!extension;
    return extension ?? {};
  };
  const [specular, coat, sheen, film] = ['specular', 'clearcoat', 'sheen', 'iridescence'].map(named);
  const [transmission, volume, anisotropy, glossy] = ['transmission', 'volume', 'anisotropy', 'pbrSpecularGlossiness'].map(named);
  // Specular-glossiness gives the reflectance itself. So does a specular colour, where the index of refraction is 0.
  const isGlossy = !!extensions.KHR_materials_pbrSpecularGlossiness;
  const ior = isGlossy ? 0 : numberIn(named('ior').ior, 1.5, 0, 1000);
  const layers: Layers = {
    ior: ior && Math.max(ior, 1),
    specular: numberIn(specular.specularFactor, 1),
    specularColor: colorIn(isGlossy ? glossy.specularFactor : specular.specularColorFactor, 1, HUGE),
    clearcoat: numberIn(coat.clearcoatFactor, 0),
    clearcoatRoughness: numberIn(coat.clearcoatRoughnessFactor, 0),
    clearcoatNormalScale: numberIn((coat.clearcoatNormalTexture as Extension | undefined)?.scale, 1, -1000, 1000),
    sheenColor: colorIn(sheen.sheenColorFactor, 0),
    sheenRoughness: numberIn(sheen.sheenRoughnessFactor, 0),
    iridescence: numberIn(film.iridescenceFactor, 0),
    iridescenceIor: numberIn(film.iridescenceIor, 1.3, 1, 1000),
    filmThickness: [
      numberIn(film.iridescenceThicknessMinimum, 100, 0, 1e6),
      numberIn(film.iridescenceThicknessMaximum, 400, 0, 1e6),
    ],
    anisotropy: numberIn(anisotropy.anisotropyStrength, 0),
    anisotropyRotation: numberIn(anisotropy.anisotropyRotation, 0, -HUGE, HUGE) % (2 * Math.PI),
    transmission: numberIn(transmission.transmissionFactor, 0),
    thickness: numberIn(volume.thicknessFactor, 0, 0, HUGE),
    attenuationColor: colorIn(volume.attenuationColor, 1),
    attenuationDistance: numberIn(volume.attenuationDistance, HUGE, 0, HUGE) || HUGE,
    dispersion: numberIn(named('dispersion').dispersion, 0, 0, 1000),
    maps: {},
  };
  const textures: Record<LayerMap, unknown> = {
    transmission: transmission.transmissionTexture,
    specularColor: isGlossy ? glossy.specularGlossinessTexture : specular.specularColorTexture,
    glossiness: glossy.specularGlossinessTexture,
    sheenColor: sheen.sheenColorTexture,
    clearcoat: coat.clearcoatTexture,
    iridescence: film.iridescenceTexture,
    filmThickness: film.iridescenceThicknessTexture,
    anisotropy: anisotropy.anisotropyTexture,
    thickness: volume.thicknessTexture,
    specular: specular.specularTexture,
    clearcoatNormal: coat.clearcoatNormalTexture,
    clearcoatRoughness: coat.clearcoatRoughnessTexture,
    sheenRoughness: sheen.sheenRoughnessTexture,
  };
  if (!used) return undefined;
  return { layers, textures: Object.entries(textures).filter(([, info]) => info) as [LayerMap, GLTF.ITextureInfo][] };
}
