// Writes the entries of the material table. A scene whose surfaces differ only in colour never loads it.
import type { Style } from '../../src/scene/style.js';
import { lightOf, toLinear } from '../../src/values/color.js';
import type { Renderer } from '../renderer.js';
import { MATERIAL } from './finishes.wgsl.js';
import { type HeldMaps, Maps } from './maps.js';
import { GLOWS, HAS_MATERIAL, IGNORES_ALPHA, MASKED } from './surface.wgsl.js';

const ALPHA_FEATURES = { OPAQUE: IGNORES_ALPHA, MASK: MASKED, BLEND: 0 };

export function writeMaterial(renderer: Renderer, index: number, style: Style): { features: number; maps?: HeldMaps } {
  const { materials } = renderer;
  const { table } = materials;
  const { map, material } = style;
  const { color = [1, 1, 1, 1], emissive = [0, 0, 0], alphaMode = 'BLEND' } = material ?? {};
  const base = index * MATERIAL.words;
  const { at } = MATERIAL;
  table.reserve(base + MATERIAL.words);
  table.touch(base, MATERIAL.words);
  const { f32 } = table;
  f32.set([...color.slice(0, 3).map(toLinear), color[3]], base + at.color);
  f32.set(lightOf(style.emissive), base + at.emissive);
  f32.set(emissive.map(toLinear), base + at.glow);
  f32[base + at.roughness] = style.roughness;
  f32[base + at.metalness] = style.metalness;
  f32[base + at.cutoff] = material?.alphaCutoff ?? 0.5;
  f32[base + at.normalScale] = material?.normalScale ?? 1;
  f32[base + at.occlusion] = material?.occlusionStrength ?? 1;
  const glows = [...lightOf(style.emissive), ...emissive].some(Boolean);
  materials.maps ??= new Maps(renderer);
  const maps = map || material ? materials.maps?.hold(style, f32, base + at.maps) : undefined;
  return { features: HAS_MATERIAL | (map ? 0 : ALPHA_FEATURES[alphaMode]) | (glows ? GLOWS : 0) | (maps?.features ?? 0), maps };
}
