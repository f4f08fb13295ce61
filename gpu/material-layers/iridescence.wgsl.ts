// Interference in a thin film, after Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
// Iridescence", with the approximations of KHR_materials_iridescence.

export const iridescenceWgsl = /* wgsl */ `
// The colour of a path difference in nanometres: the Fourier transform of the eye's response, which is fitted by four Gaussians.
fn interference(difference: f32, shift: vec3f) -> vec3f {
  let phase = 2.0 * PI * difference * 1e-3;
  let variance = vec4f(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
  let waves = cos(vec4f(1.681, 1.7953, 2.2084, 2.2399) * phase + shift.xyzx) * exp(-phase * phase * variance);
  let peaks = waves * sqrt(2.0 * PI * variance) * vec4f(5.4856, 4.4201, 5.2481, 0.9747) / 1.0685;
  let rgbFromXyz = mat3x3f(3.2404542, -0.969266, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.041556, 1.0572252);
  return rgbFromXyz * (peaks.xyz + vec3f(peaks.w, 0.0, 0.0));
}

// What a film reflects, between the air and a base whose own reflectance is \`f0\`.
fn filmFresnel(f0: vec3f, ior: f32, thickness: f32, nv: f32) -> vec3f {
  let cosInside = sqrt(saturate(1.0 - (1.0 - nv * nv) / (ior * ior)));
  let top = schlick(f0Between(vec3f(ior), 1.0), 1.0, nv).x;
  let root = sqrt(min(f0, vec3f(0.9999)));
  let baseIor = (1.0 + root) / (1.0 - root);
  let bottom = schlick(f0Between(baseIor, ior), 1.0, cosInside);
  let difference = 2.0 * ior * thickness * cosInside;
  let shift = select(vec3f(PI), vec3f(2.0 * PI), baseIor < vec3f(ior));
  let roundTrip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
  let returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - roundTrip);
  let orders = sqrt(roundTrip) * interference(difference, shift) + roundTrip * interference(2.0 * difference, 2.0 * shift);
  return saturate(top + returned + 2.0 * (returned - (1.0 - top)) * orders);
}

// The f0 with which Schlick's curve passes through the film's reflectance at this angle.
fn withFilm(f0: vec3f, nv: f32) -> vec3f {
  let thickness = mix(factors.film.b, factors.film.a, factors.film.g);
  let grazing = min(pow5(1.0 - nv), 0.9999);
  let filmed = saturate((filmFresnel(f0, factors.indices.g, thickness, nv) - grazing) / (1.0 - grazing));
  return mix(f0, filmed, factors.film.r * saturate(thickness));
}
`;
