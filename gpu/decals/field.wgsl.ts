import { colormapWgsl } from '../colormaps/colormaps.wgsl.js';
import { contoursWgslFrom } from '../colormaps/contours.wgsl.js';
import { HEAD_WORDS } from './field.js';

/** Gives `fieldColor`, which is premultiplied. */
export const fieldWgsl = /* wgsl */ `
${colormapWgsl}
fn cellFloat(at: u32) -> f32 { return bitcast<f32>(word(at)); }
${contoursWgslFrom('cellFloat')}

fn splineWeights(t: f32) -> vec4f {
  let s = 1.0 - t;
  return vec4f(s * s * s, t * t * (3.0 * t - 6.0) + 4.0, s * s * (3.0 * s - 6.0) + 4.0, t * t * t) / 6.0;
}

fn splineSlopes(t: f32) -> vec4f {
  let s = 1.0 - t;
  return vec4f(-s * s, t * (3.0 * t - 4.0), s * (4.0 - 3.0 * s), t * t) / 2.0;
}

// \`perPixel\` is how \`at\` changes from one pixel to the next.
fn fieldColor(row: u32, at: vec2f, perPixel: mat2x2f) -> vec4f {
  let grid = bitcast<vec4f>(cells[decal.patternAt / 4u]);
  let look = bitcast<vec4f>(cells[decal.patternAt / 4u + 1u]);
  let place = clamp((at - grid.xy) * look.x, vec2f(0.0), grid.zw - 3.0);
  let cell = min(floor(place), grid.zw - 4.0);
  var controls: mat4x4f;
  for (var line = 0u; line < 4u; line++) {
    let first = decal.patternAt + ${HEAD_WORDS}u + (u32(cell.y) + line) * u32(grid.z) + u32(cell.x);
    controls[line] = bitcast<vec4f>(vec4u(word(first), word(first + 1u), word(first + 2u), word(first + 3u)));
  }
  let t = place - cell;
  let value = dot(splineWeights(t.x) * controls, splineWeights(t.y));
  var color = mappedColor(row, value);
  if (look.z > 0.0) {
    let gradient = vec2f(dot(splineSlopes(t.x) * controls, splineWeights(t.y)), dot(splineWeights(t.x) * controls, splineSlopes(t.y)));
    let levelsAt = decal.patternAt + ${HEAD_WORDS}u + u32(grid.z * grid.w);
    color = vec4f(contoured(color.rgb, contourCover(levelsAt, value, length(gradient * perPixel) * look.x)), color.a);
  }
  return premultiplied(color) * select(1.0, saturate(abs(value) / look.y), look.y > 0.0);
}
`;
