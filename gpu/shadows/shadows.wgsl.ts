import { MAX_SHADOW_LIGHTS } from '../../src/lights/light.js';
import { struct } from '../struct.js';

const MAX_MAPS = 32;
/** For each map: its matrix; its right, with the size of a texel where w is 1; and its up, with its layer. */
export const MAP_VECTORS = 6;

export const SHADOWS = struct('Shadows', {
  /** For each light with a shadow: its first map, and how many it has. */
  lights: `array<vec4u, ${MAX_SHADOW_LIGHTS}>`,
  /** How far simpler geometry may stray: in x, a receiver, in CSS pixels; in y, a caster, in texels. */
  slack: 'vec4f',
  maps: `array<vec4f, ${MAX_MAPS * MAP_VECTORS}>`,
});

/** Gives `shadowAt`: the share of a light that reaches a point. */
export const shadowsWgsl = /* wgsl */ `
${SHADOWS.wgsl}
@group(0) @binding(6) var<uniform> shadows: Shadows;
@group(0) @binding(7) var shadowMaps: texture_depth_2d_array;
@group(0) @binding(8) var comparing: sampler_comparison;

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

// Loops that test at their ends run quicker on software WebGPU.
fn shadowAt(index: u32, position: vec3f, normal: vec3f, toLight: vec3f) -> f32 {
  let maps = shadows.lights[index];
  if (maps.y == 0u) { return 1.0; }
  var map = maps.x;
  let last = map + maps.y - 1u;
  let facing = saturate(dot(normal, toLight));
  let slide = toLight / max(facing, 0.12);
  var light = 0.0;
  var left = 1.0;
  loop {
    let at = map * ${MAP_VECTORS}u;
    let toMap = mat4x4f(shadows.maps[at], shadows.maps[at + 1u], shadows.maps[at + 2u], shadows.maps[at + 3u]);
    let centre = toMap * vec4f(position, 1.0);
    let inside = 1.0 - max(abs(centre.x), abs(centre.y)) / max(centre.w, 1e-20);
    // A fine map fades into the next at its border.
    let share = left * saturate(select(inside * 16.0 - 0.1, inside * 1e6, map == last));
    if (share > 0.0) {
      let right = shadows.maps[at + 4u];
      let up = shadows.maps[at + 5u];
      let texel = right.w * centre.w;
      // Simpler geometry may lie under its own caster. Raising it toward the light moves no shadow.
      let slack = dot(shadows.slack.xy, vec2f(worldPerPixel(position), texel));
      // Taps lie in the surface's own plane, so it need be lifted only clear of the four texels that each compares.
      let lifted = centre + toMap * vec4f(normal * (texel * (0.35 + 1.1 * sqrt(1.0 - facing * facing))) + slide * slack, 0.0);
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
