/** Each band has a sharp front and a fading tail, so that even a still picture shows which way it goes. */
export const bandsWgsl = /* wgsl */ `
fn banded(color: vec4f, along: f32, flow: vec2f) -> vec4f {
  let phase = fract((along - cycles(flow.x) - flow.y) * sign(flow.x));
  let pixel = fwidth(along);
  let band = pow(saturate(phase * 1.6 - 0.6), 2.0) * saturate((1.0 - phase) / max(pixel, 0.02));
  // Where bands are too small to see, they give way to their mean.
  let amount = mix(band, 0.2, saturate(pixel * 3.0 - 0.5));
  let contrast = select(vec3f(1.0), color.rgb * 0.1, dot(color.rgb, vec3f(0.21, 0.72, 0.07)) > 0.55);
  return vec4f(mix(color.rgb, contrast, amount * 0.7), color.a);
}
`;
