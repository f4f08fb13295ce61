// The glTF extensions that are drawn as their specifications say. Any other that a file uses goes into `model.ignored`.
import type { GLTF } from '@gltf-transform/core';

const SUPPORTED_EXTENSIONS = new Set([
  // Geometry
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'KHR_draco_mesh_compression',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  // Textures
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_texture_basisu',
  'KHR_texture_transform',
  // Materials
  'KHR_materials_anisotropy',
  'KHR_materials_clearcoat',
  'KHR_materials_dispersion',
  'KHR_materials_emissive_strength',
  'KHR_materials_ior',
  'KHR_materials_iridescence',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_sheen',
  'KHR_materials_specular',
  'KHR_materials_transmission',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_materials_volume',
  // Scenes
  'KHR_animation_pointer',
  'KHR_lights_punctual',
  'KHR_node_visibility',
  // Metadata, which has nothing to draw
  'KHR_xmp_json_ld',
]);

/** The extensions that a file uses and we leave out. One that it requires is an error, which only a material's can be drawn past. */
export function ignoredExtensions(json: GLTF.IGLTF, report: (problem: string) => void): string[] {
  const { extensionsUsed = [], extensionsRequired = [] } = json;
  const isIgnored = (name: string): boolean => !SUPPORTED_EXTENSIONS.has(name);
  const missing = extensionsRequired.filter(isIgnored);
  const problem = `it requires the glTF extension ${missing.join(' and ')}, which is not supported`;
  if (missing.some((name) => !/^KHR_materials_/.test(name))) throw new Error(problem);
  if (missing.length) report(`${problem}, so it is drawn with its base materials`);
  return [...new Set([...extensionsUsed, ...missing])].filter(isIgnored).map(String);
}
