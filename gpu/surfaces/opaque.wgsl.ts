import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { commonWgsl, sourcesWgsl } from '../common.wgsl.js';
import { batchVertexWgsl } from './culling.wgsl.js';
import { DOUBLE_SIDED, HAS_COLORS, HAS_MAP, HAS_MATERIAL, surfaceFragmentWgsl, surfaceVertexWgsl } from './surface.wgsl.js';

/** Only the values that these features use pass between the stages. */
export function opaqueWgsl(features: number, mixed: boolean, lighting: string): string {
  const when = (feature: number, code: string, otherwise = ''): string => (features & feature ? code : otherwise);
  return /* wgsl */ `
${commonWgsl}
${sourcesWgsl}
${lighting}
${surfaceVertexWgsl}
${surfaceFragmentWgsl(DEFAULT_STYLE.roughness)}
${batchVertexWgsl(mixed)}

struct Varyings {
  @builtin(position) @invariant clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) ${when(HAS_COLORS, '', '@interpolate(flat)')} color: vec3f,
  ${when(HAS_MAP, '@location(3) uv: vec2f,')}
  ${when(HAS_MATERIAL, '@location(4) @interpolate(flat) material: u32,')}
}

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  let found = batchVertex(index, instance);
  let surface = rowVertex(found.x, found.y, ${features}u);
  return Varyings(
    select(toClip(surface.position), NOWHERE, found.x == 0u), surface.position, surface.normal, surface.color.rgb,
    ${when(HAS_MAP, 'surface.uv,')}
    ${when(HAS_MATERIAL, 'rows[found.x].material')}
  );
}

@fragment fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let surface = Surface(in.position, in.normal, ${when(HAS_MAP, 'in.uv', 'vec2f()')}, vec4f(in.color, 1.0));
  return vec4f(surfaceColor(surface, ${when(HAS_MATERIAL, 'in.material', '0u')}, ${features}u, ${when(DOUBLE_SIDED, 'front', 'true')}).rgb, 1.0);
}
`;
}
