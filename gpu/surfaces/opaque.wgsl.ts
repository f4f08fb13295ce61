import { clipsWgsl, cutSurfaceWgsl } from '../clips/clips.wgsl.js';
import { commonWgsl, drawDataWgsl, samplePatternWgsl } from '../common.wgsl.js';
import { memoize } from '../memoize.js';
import { shadingWgsl } from './material.wgsl.js';
import * as surface from './surface.wgsl.js';

const { CLIPPED, CUSTOM, DOUBLE_SIDED, GLASS, HAS_COLORS, HAS_MATERIAL, HAS_TANGENTS, HAS_UVS2, READS_VALUES, MAPS, MASKED } =
  surface;

/**
 * `source` owns group 2, and defines `fetch(index: u32, instance: u32) -> Fetched`, where row 0 draws nothing. `added` has a variant's own stages, and what values need.
 * Only the values that these features use pass between the stages.
 */
export const opaqueWgsl = memoize(
  (
    features: number,
    source: string,
    samples: number,
    shadows: string,
    environment: string,
    parts: string,
    ...added: string[]
  ) => {
    const when = (feature: number, code: string, otherwise = ''): string => (features & feature ? code : otherwise);
    const material = when(HAS_MATERIAL, 'in.material', '0u');
    const uv = when(MAPS, when(HAS_UVS2, 'in.uv', 'in.uv.xyxy'), 'vec4f()');
    const color = when(READS_VALUES, `valuedColor(in.color, in.valued.x, in.valued.y, in.inputs, ${features}u)`, 'in.color');
    return /* wgsl */ `
${commonWgsl}
${drawDataWgsl}
${samplePatternWgsl(samples)}
${when(CLIPPED, clipsWgsl)}
${surface.surfaceVertexWgsl}
${shadingWgsl(features, shadows, environment, parts)}

struct Fetched { row: u32, surface: Surface }
${source}

struct Varyings {
  @builtin(position) @invariant clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) ${when(HAS_COLORS, '', '@interpolate(flat)')} color: vec4f,
  ${when(MAPS, `@location(3) uv: ${when(HAS_UVS2, 'vec4f', 'vec2f')},`)}
  ${when(HAS_TANGENTS, '@location(6) tangent: vec4f,')}
  ${when(HAS_MATERIAL, '@location(4) @interpolate(flat) material: u32,')}
  ${when(GLASS, '@location(12) @interpolate(flat) scale: f32,')}
  ${when(CLIPPED, '@location(5) @interpolate(flat) row: u32, @location(7) @interpolate(perspective, centroid) centroid: vec3f,')}
  ${when(READS_VALUES, '@location(10) inputs: vec4f, @location(11) @interpolate(flat) valued: vec2u,')}
}

fn varyings(index: u32, instance: u32) -> Varyings {
  let found = fetch(index, instance);
  let surface = found.surface;
  return Varyings(
    select(toClip(surface.position), NOWHERE, found.row == 0u), surface.position, surface.normal, surface.color,
    ${when(MAPS, when(HAS_UVS2, 'surface.uv,', 'surface.uv.xy,'))}
    ${when(HAS_TANGENTS, 'surface.tangent,')}
    ${when(HAS_MATERIAL, 'rows[found.row].material,')}
    ${when(GLASS, 'meshScale,')}
    ${when(CLIPPED, 'found.row, surface.position,')}
    ${when(READS_VALUES, `vertexInputs(${features}u), vec2u(found.row, contoursOf(lastVertex.x)),`)}
  );
}

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  return varyings(index, instance);
}

fn surfaceOf(in: Varyings) -> Surface {
  return Surface(in.position, in.normal, ${uv}, ${color}, ${when(HAS_TANGENTS, 'in.tangent', 'vec4f()')});
}

struct Covered { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }

// A threshold for each pixel, which turns a share of a sample into a share of pixels: Jimenez's interleaved gradient noise.
fn dither(pixel: vec2f) -> f32 { return 0.01 + 0.98 * fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715)))); }

@fragment fn fragment(in: Varyings, @builtin(front_facing) front: bool) -> ${when(CLIPPED | MASKED | CUSTOM, 'Covered', '@location(0) vec4f')} {
  ${when(GLASS, 'meshScale = in.scale;')}
  let color = surfaceColor(surfaceOf(in), ${material}, ${features}u, ${when(DOUBLE_SIDED, 'front', 'true')});
  var mask = ${when(CLIPPED, 'sampleBits(shownSamples(in))', '15u')};
  ${when(MASKED | CUSTOM, `mask &= (1u << u32(color.a * ${samples}.0 + dither(in.clip.xy))) - 1u;`)}
  return ${when(CLIPPED | MASKED | CUSTOM, 'Covered(vec4f(color.rgb, 1.0) * glassAlpha, mask)', 'vec4f(color.rgb, 1.0) * glassAlpha')};
}

@fragment fn shadow(in: Varyings) {
  ${when(MASKED, `if (baseColor(surfaceOf(in), ${material}, ${features}u).a < dither(in.clip.xy)) { discard; }`)}
  ${when(CLIPPED, 'if (isClipped(in.row, in.position)) { discard; }')}
}

${when(CLIPPED, cutSurfaceWgsl(samples))}
${added.join('')}
`;
  },
);
