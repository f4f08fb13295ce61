// Iso-lines, found at each pixel. They read what `contourWords` gives.

/** In CSS pixels. */
const WIDTH = 1.25;

/** Needs `commonWgsl`. `floatAt` names the function that reads the heap. */
export const contoursWgslFrom = (floatAt: string): string => /* wgsl */ `
// How much of a pixel the lines at \`at\` cover. \`slope\` is how much the value changes from one pixel to the next.
fn contourCover(at: u32, offset: f32, slope: f32) -> f32 {
  let interval = ${floatAt}(at + 1u);
  let turns = (offset - ${floatAt}(at + 2u)) / max(interval, 1e-30);
  var away = select(1e37, abs(turns - round(turns)) * interval, interval > 0.0);
  for (var level = 0u; level < u32(${floatAt}(at)); level++) { away = min(away, abs(offset - ${floatAt}(at + 3u + level))); }
  let cover = saturate(${WIDTH / 2} * frame.ratio + 0.5 - away / max(slope, 1e-37));
  // Lines that are too close to tell apart fade out, and a plateau that lies at a level has none.
  let apart = select(1.0, smoothstep(1.5, 4.0, interval / max(slope * frame.ratio, 1e-37)), interval > 0.0);
  return select(0.0, cover * apart, slope > abs(offset) * 1e-6 + 1e-37);
}

// Both are straight sRGB. Lines are a shade of the colour under them, or a tint of one that is too dark for that.
fn contoured(color: vec3f, cover: f32) -> vec3f {
  let dark = dot(color, vec3f(0.3, 0.59, 0.11)) < 0.22;
  return mix(color, vec3f(f32(dark)), cover * select(0.7, 0.5, dark));
}
`;

/** Needs `drawDataWgsl` too. */
export const contoursWgsl = contoursWgslFrom('heapFloat');
