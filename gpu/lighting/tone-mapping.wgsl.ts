/** Gives `toneMapped`, from linear light to linear colour between 0 and 1. The curve is Khronos PBR Neutral. */
export const toneMappingWgsl = /* wgsl */ `
fn toneMapped(light: vec3f) -> vec3f { return toneCurve(light * lighting.exposure); }

fn toneCurve(exposed: vec3f) -> vec3f {
  let least = min(min(exposed.r, exposed.g), min(exposed.b, 0.08));
  let color = exposed - least * (1.0 - 6.25 * least);
  // The curve leaves a peak of 0.76 as it is, so lower ones need no branch.
  let peak = max(max(color.r, color.g), max(color.b, 0.76));
  let newPeak = 1.0 - 0.0576 / (peak - 0.52);
  let whitening = 0.15 * (peak - newPeak);
  let neutral = (color + whitening * peak) * (newPeak / (peak + whitening * peak));
  return saturate(select(exposed, neutral, lighting.neutral != 0u));
}
`;
