import { fullscreenWgsl } from '../common.wgsl.js';
import { readDepthWgsl } from '../depth.js';
import { memoize } from '../memoize.js';

/** In CSS pixels. */
export const OUTLINE_WIDTH = 3;

/** Follows the WGSL of a `SilhouetteShader`. An instance is a row. */
export const maskWgsl = memoize(
  (silhouette: string, samples: number) => /* wgsl */ `
${readDepthWgsl(samples)}
${silhouette}

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  return silhouetteVertex(entries[instance].x, entries[instance].yz, index);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f { return vec4f(saturate(silhouetteCoverage(in))); }
`,
);

/** The `mask`, dilated, less the mask itself. */
export const outlineWgsl = /* wgsl */ `
${fullscreenWgsl}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let inside = textureSampleLevel(mask, clamping, in.uv, 0.0).a;
  var most = vec4f();
  if (inside == 1.0) { return most; }
  for (var tap = 0; tap < 24; tap++) {
    let angle = f32(tap % 16) * select(PI / 8.0, PI / 4.0, tap >= 16) - PI;
    let radius = ${OUTLINE_WIDTH}.0 * select(1.0, 0.5, tap >= 16) / frame.cssSize;
    let found = textureSampleLevel(mask, clamping, in.uv + vec2f(cos(angle), sin(angle)) * radius, 0.0);
    if (found.a > most.a) { most = found; }
  }
  return most * saturate(1.0 - inside / max(most.a, 1e-4));
}
`;
