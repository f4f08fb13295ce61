/** One triangle that covers the target: draw three vertices. */
export const fullscreenWgsl = /* wgsl */ `
struct Fullscreen { @builtin(position) position: vec4f, @location(0) uv: vec2f }

@vertex fn fullscreen(@builtin(vertex_index) index: u32) -> Fullscreen {
  let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
  return Fullscreen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
`;

/** Copies a texture at any size, with `result` as an expression of `color`. */
export const copyWgsl = (result: string): string => /* wgsl */ `
${fullscreenWgsl}
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

@fragment fn copy(in: Fullscreen) -> @location(0) vec4f {
  let color = textureSample(source, bilinear, in.uv);
  return ${result};
}
`;
