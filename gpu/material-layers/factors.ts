// Where a layered material's numbers lie, for the shader and for the code that writes them. They are vectors, in which each number
// has the channel that its map holds it in, so that one loop can multiply in any map.
import type { LayerMap, Layers } from '../../src/models/types.js';

type Vector = readonly number[];
/** Whether a map has arrived. */
type Has = (map: LayerMap) => boolean;

export const FACTORS = {
  specular: (layers) => [...layers.specularColor, layers.specular],
  sheen: (layers) => [...layers.sheenColor, layers.sheenRoughness],
  /** The last is the share of the material's glossiness that its map leaves. */
  coat: (layers) => [layers.clearcoat, layers.clearcoatRoughness, 0, 1],
  coatNormal: (layers, has) => [1, 1, 1, has('clearcoatNormal') ? layers.clearcoatNormalScale : 0],
  /** The second is how far the thickness is from the least to the greatest. */
  film: (layers) => [layers.iridescence, 1, ...layers.filmThickness],
  /** A direction, as a map encodes it, then the strength and the rotation. */
  anisotropy: (layers, has) => [1, has('anisotropy') ? 1 : 0.5, layers.anisotropy, layers.anisotropyRotation],
  volume: (layers) => [layers.transmission, layers.thickness, layers.dispersion, 0],
  /** By Beer's law, for each unit of distance. */
  absorption: ({ attenuationColor, attenuationDistance }) => [
    ...attenuationColor.map((part) => Math.min(-Math.log(Math.max(part, 1e-30)) / attenuationDistance, 1e30)),
    0,
  ],
  indices: (layers) => [layers.ior, layers.iridescenceIor, 0, 0],
} satisfies Record<string, (layers: Layers, has: Has) => Vector>;

type Factor = keyof typeof FACTORS;

export const NAMES = Object.keys(FACTORS) as Factor[];
export const placeOf = (factor: Factor): number => NAMES.indexOf(factor);

/** What each map multiplies. Those of colours are sRGB; so is the glossiness map, which is the specular colour's alpha. */
export const MAP_TARGETS: Record<LayerMap, readonly [factor: Factor, channels: string, srgb?: true]> = {
  specular: ['specular', 'a'],
  specularColor: ['specular', 'rgb', true],
  glossiness: ['coat', 'a', true],
  sheenColor: ['sheen', 'rgb', true],
  sheenRoughness: ['sheen', 'a', true],
  clearcoat: ['coat', 'r'],
  clearcoatRoughness: ['coat', 'g'],
  clearcoatNormal: ['coatNormal', 'rgb'],
  iridescence: ['film', 'r'],
  filmThickness: ['film', 'g'],
  anisotropy: ['anisotropy', 'rgb'],
  transmission: ['volume', 'r'],
  thickness: ['volume', 'g'],
};
