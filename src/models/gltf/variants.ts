// KHR_materials_variants: named sets of materials, of which a page chooses one.
import type { GLTF } from '@gltf-transform/core';
import type { Material } from '../types.js';
import type { GltfMaterial } from './materials.js';

type Mappings = { mappings?: { material: number; variants: number[] }[] };

export function variantNames({ extensions }: GLTF.IGLTF): string[] {
  const { variants = [] } = (extensions?.KHR_materials_variants ?? {}) as { variants?: { name?: string }[] };
  return variants.map(({ name }, index) => String(name || index));
}

/** By variant. */
export function readVariants(
  { extensions }: GLTF.IMeshPrimitive,
  materialAt: (index: number) => GltfMaterial,
): Map<number, GltfMaterial> | undefined {
  const mappings = (extensions?.KHR_materials_variants as Mappings | undefined)?.mappings;
  return mappings && new Map(mappings.flatMap(({ material, variants }) => variants.map((each) => [each, materialAt(material)])));
}

/** A primitive's materials share its vertices, and so its two sets of texture coordinates. */
export function fitVariants(
  own: GltfMaterial | undefined,
  looks: Map<number, GltfMaterial> | undefined,
  report: (problem: string) => void,
): { uvSets: readonly number[]; variants?: Map<number, Material> } {
  let uvSets = own?.uvSets ?? [0];
  if (!looks) return { uvSets };
  const variants = new Map<number, Material>();
  for (const [variant, look] of looks) {
    if (look.uvSets.every((set, at) => set === (uvSets[at] ?? set))) {
      variants.set(variant, look.material);
      if (look.uvSets.length > uvSets.length) uvSets = look.uvSets;
    } else report(`variant ${variant} is left out of a mesh whose materials use more than two sets of texture coordinates`);
  }
  return { uvSets, variants };
}
