import type { Frame } from '../frame.js';
import type { Bindings } from '../program.js';

/** What anchors are tested against. A line that passes over one would otherwise make its label blink. */
export const surfaceDepthBinding = (frame: Frame): Bindings => ({
  'var surfaceDepth: texture_depth_2d': {
    get view() {
      return frame.surfaceDepth ?? frame.scene.blank.depth;
    },
  },
});

/** Turns flat things to the camera, as src/labels/facing.ts does for picking. Needs `surfaceDepthBinding`. */
export const facingWgsl = /* wgsl */ `
fn unitOr(v: vec3f, otherwise: vec3f) -> vec3f { return select(otherwise, normalize(v), dot(v, v) > 1e-30); }

// Right and up, of length 1. facing is an index into FACINGS, and twist turns an axis billboard away from the eye.
fn facingAxes(facing: u32, origin: vec3f, axes: mat3x3f, twist: f32) -> mat2x3f {
  if (facing == 0u) { return mat2x3f(frame.right, frame.up); }
  let up = select(unitOr(axes[1], frame.up), frame.up, facing == 1u);
  if (facing == 3u) { return mat2x3f(unitOr(axes[0], frame.right), up); }
  let hand = select(1.0, -1.0, frame.mirrored != 0u);
  let toEye = towardEye(origin);
  let side = cross(up, toEye);
  let right = select(frame.right, normalize(side) * hand, dot(side, side) > 1e-8);
  if (facing == 1u) { return mat2x3f(right, cross(toEye, right) * hand); }
  return mat2x3f(right * cos(twist) + cross(up, right) * sin(twist), up);
}

// In pixels of the target.
fn pixelOfClip(clip: vec4f) -> vec2f { return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * frame.size; }

fn surfaceDepthAt(pixel: vec2i) -> f32 {
  return textureLoad(surfaceDepth, clamp(pixel, vec2i(), vec2i(textureDimensions(surfaceDepth)) - 1), 0);
}

// Whether opaque surfaces hide a point. parent is the row of a primitive that does not count, or 0; its top bit means flat.
fn anchorHidden(origin: vec3f, parent: u32) -> bool {
  let pixel = vec2i(floor(pixelOfClip(toClip(origin))));
  var range = vec2f(1.0, 0.0);
  for (var i = 0; i < 9; i++) {
    let depth = surfaceDepthAt(pixel + vec2i(i % 3, i / 3) - 1);
    range = vec2f(min(range.x, depth), max(range.y, depth));
  }
  let distance = dot(origin, frame.forward);
  let farthest = distanceOfDepth(range.x);
  let pixelSize = worldPerPixel(origin);
  // Round a point in a hollow, every pixel is a little nearer than it is.
  let slack = min(farthest - distanceOfDepth(range.y), pixelSize * 1.5) + pixelSize * 0.1 + abs(distance) * 1e-5;
  if (range.x == 0.0 || farthest >= distance - slack) { return false; }
  if (parent == 0u) { return true; }
  let row = parent & 0x7fffffffu;
  let surface = select(origin * (farthest / distance), origin + frame.forward * (farthest - distance), frame.orthographic != 0u);
  let axes = rowAxes(row);
  let within = surface - rowOrigin(row);
  let sides = vec3f(length(axes[0]), length(axes[1]), length(axes[2]));
  let halves = sides * vec3f(0.5, select(0.5, 0.0, row != parent), 0.5) + pixelSize * 2.0;
  return any(abs(within * axes) > halves * sides) || any(abs(within) > rows[row].extent + pixelSize * 2.0);
}
`;
