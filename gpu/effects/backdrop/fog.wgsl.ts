import { fullscreenWgsl } from '../../common.wgsl.js';
import { memoize } from '../../memoize.js';
import { struct } from '../../struct.js';

export const FOG = struct('Fog', {
  /** Premultiplied sRGB. */
  background: 'vec4f',
  near: 'f32',
  far: 'f32',
});

/** Defines what `ProgramSpec.fogged` promises. With a skybox, `fogSky` holds it as it is on screen. */
export const fogWgsl = memoize(
  (sky: boolean) => /* wgsl */ `
${FOG.wgsl}
fn fogColor(pixel: vec2f) -> vec4f { return ${sky ? 'textureLoad(fogSky, vec2i(pixel), 0)' : 'fog.background'}; }

// In perspective it goes by the distance from the eye, so that turning the view changes nothing.
fn fogAt(position: vec3f) -> f32 {
  let distance = select(length(position), dot(position, frame.forward), frame.orthographic != 0u);
  return saturate((distance - fog.near) / max(fog.far - fog.near, 1e-30));
}

fn fogged(color: vec4f, pixel: vec2f, position: vec3f) -> vec4f { return mix(color, fogColor(pixel) * color.a, fogAt(position)); }
`,
);

/**
 * Veils each sample of the opaque picture, or only those where `glassDepth` is what shows. Its alpha is the share of fog; the blend
 * constant has the background's own.
 */
export const veilWgsl = memoize(
  (onlyGlass: boolean) => /* wgsl */ `
${fullscreenWgsl}
@fragment fn fragment(in: Fullscreen, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
  let depth = textureLoad(depthTexture, vec2i(in.position.xy), sample);
  if (depth == 0.0) { discard; }
  ${onlyGlass ? 'if (textureLoad(glassDepth, vec2i(in.position.xy), sample) < depth * 0.99999) { discard; }' : ''}
  return vec4f(fogColor(in.position.xy).rgb, 1.0) * fogAt(positionOfDepth(in.position.xy, depth));
}
`,
);
