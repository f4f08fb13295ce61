import { SHADOW_VECTORS } from '../lighting/lighting.wgsl.js';

/** A light's shadow word is its first map times this, plus its count of maps. */
export const MAPS_PER_WORD = 8;

/** After each map's matrix come its right, with the size of a texel where w is 1, and its up, with its layer. */
export const shadowsWgsl = /* wgsl */ `
@group(0) @binding(6) var shadowMaps: texture_depth_2d_array;
@group(0) @binding(7) var comparing: sampler_comparison;

// A tent over six texels as three bilinear taps: their offsets, and their weights.
fn tent(place: f32) -> mat2x3f {
  let offsets = vec3f(-2, 0, 2) - fract(place - 0.5);
  let next = 3.0 - abs(offsets + 1.0);
  let both = 3.0 - abs(offsets) + next;
  return mat2x3f(offsets + next / both, both / 9.0);
}

fn shadowTap(tap: vec4f, layer: u32) -> f32 {
  let found = tap.xyz * (1.0 / tap.w);
  return textureSampleCompareLevel(shadowMaps, comparing, found.xy * vec2f(0.5, -0.5) + 0.5, layer, saturate(found.z));
}

// There is always a map. Loops that test at their ends run quicker on software WebGPU.
fn shadowAt(shadow: f32, position: vec3f, normal: vec3f, toLight: vec3f) -> f32 {
  var map = u32(shadow) / ${MAPS_PER_WORD}u;
  let last = map + u32(shadow) % ${MAPS_PER_WORD}u - 1u;
  let facing = saturate(dot(normal, toLight));
  let slide = toLight / max(facing, 0.12);
  var light = 0.0;
  var left = 1.0;
  loop {
    let at = map * ${SHADOW_VECTORS}u;
    let toMap = mat4x4f(lighting.shadows[at], lighting.shadows[at + 1u], lighting.shadows[at + 2u], lighting.shadows[at + 3u]);
    let centre = toMap * vec4f(position, 1.0);
    let inside = 1.0 - max(abs(centre.x), abs(centre.y)) / max(centre.w, 1e-20);
    // A fine map fades into the next at its border.
    let share = left * saturate(select(inside * 16.0 - 0.1, inside * 1e6, map == last));
    if (share > 0.0) {
      let right = lighting.shadows[at + 4u];
      let up = lighting.shadows[at + 5u];
      let texel = right.w * centre.w;
      // Taps lie in the surface's own plane, so it need be lifted only clear of the four texels that each compares.
      let lifted = centre + toMap * vec4f(normal * (texel * (0.35 + 1.1 * sqrt(1.0 - facing * facing))), 0.0);
      let across = toMap * vec4f((right.xyz - slide * dot(normal, right.xyz)) * texel, 0.0);
      let along = toMap * vec4f((up.xyz - slide * dot(normal, up.xyz)) * texel, 0.0);
      let place = (lifted.xy / lifted.w * 0.5 + 0.5) * vec2f(textureDimensions(shadowMaps));
      var x = tent(place.x);
      let y = tent(place.y);
      let layer = u32(up.w);
      var done = 0;
      // The rows take turns at the front, since a vector indexed by a variable is kept in memory.
      loop {
        let row = lifted + across * x[0].x;
        let taps = vec3f(shadowTap(row + along * y[0].x, layer), shadowTap(row + along * y[0].y, layer),
          shadowTap(row + along * y[0].z, layer));
        light += share * x[1].x * dot(taps, y[1]);
        continuing {
          x = mat2x3f(x[0].yzx, x[1].yzx);
          done++;
          break if done == 3;
        }
      }
      left -= share;
    }
    continuing {
      map++;
      break if map > last || left <= 0.0;
    }
  }
  return light + left;
}
`;
