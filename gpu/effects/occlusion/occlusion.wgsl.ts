// Horizon-based ambient occlusion (Bavoil and Sainz), from the depth buffer alone, at half the picture's width and height.
// Positions here are along the view's right, up and forward.
import { fullscreenWgsl } from '../../common.wgsl.js';
import { readDepthWgsl } from '../../depth.js';
import { memoize } from '../../memoize.js';
import { struct } from '../../struct.js';

/** How far occluders are looked for: the lesser of a world length and a number of the target's pixels. */
export const REACH = struct('Reach', { world: 'f32', pixels: 'f32' });

const DIRECTIONS = 8;
const STEPS = 6;

/** A texel stands for the first sample of every other pixel. It holds a distance, then a normal and the occlusion. */
const texelsWgsl = /* wgsl */ `
${fullscreenWgsl}
const NO_SURFACE = 1e15;

struct Texel { position: vec3f, normal: vec3f, occlusion: f32 }

fn spreadAt(distance: f32) -> f32 { return select(distance, 1.0, frame.orthographic != 0u); }
fn pixelSizeAt(distance: f32) -> f32 { return (frame.window.w - frame.window.z) / frame.size.y * spreadAt(distance); }

fn positionAt(pixel: vec2i, distance: f32) -> vec3f {
  return vec3f(mix(frame.window.xw, frame.window.yz, (vec2f(pixel) + 0.5) / frame.size) * spreadAt(distance), distance);
}

fn packed(texel: Texel) -> vec2u {
  return vec2u(bitcast<u32>(texel.position.z), pack4x8unorm(vec4f((texel.normal * 127.0 + 127.0) / 255.0, texel.occlusion)));
}
`;

const readTexelsWgsl = /* wgsl */ `
${texelsWgsl}
fn texelAt(wanted: vec2i) -> Texel {
  let at = clamp(wanted, vec2i(0), (vec2i(frame.size) - 1) >> vec2u(1u));
  let words = textureLoad(texels, at, 0).xy;
  let parts = unpack4x8unorm(words.y);
  return Texel(positionAt(at * 2, bitcast<f32>(words.x)), parts.xyz * (255.0 / 127.0) - 1.0, parts.w);
}
`;

/** Finds each texel's distance and normal. */
export const geometryWgsl = memoize(
  (samples: number) => /* wgsl */ `
${texelsWgsl}
${readDepthWgsl(samples)}

// Depth is linear across a plane, so the side that carries on straighter is the one on the same face.
fn tangentAlong(axis: vec2i, pixel: vec2i, depth: f32, position: vec3f) -> vec3f {
  let near = vec2f(opaqueSample(pixel - axis, 0u), opaqueSample(pixel + axis, 0u));
  let bends = abs(depth - 2.0 * near + vec2f(opaqueSample(pixel - axis * 2, 0u), opaqueSample(pixel + axis * 2, 0u)));
  let back = any(pixel + axis * 2 >= vec2i(frame.size)) || (bends.x < bends.y && all(pixel >= axis * 2));
  let side = select(1, -1, back);
  let beside = select(near.y, near.x, back);
  return normalize(positionAt(pixel + axis * side, distanceOfDepth(select(depth, beside, beside > 0.0))) - position) * f32(side);
}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec2u {
  let pixel = vec2i(in.position.xy) * 2;
  let depth = opaqueSample(pixel, 0u);
  if (depth == 0.0) { return packed(Texel(vec3f(NO_SURFACE), vec3f(0.0, 0.0, -1.0), 0.0)); }
  let position = positionAt(pixel, distanceOfDepth(depth));
  let normal = cross(tangentAlong(vec2i(1, 0), pixel, depth, position), tangentAlong(vec2i(0, 1), pixel, depth, position));
  return packed(Texel(position, normalize(normal), 0.0));
}
`,
);

/** Each texel of a block of 3 by 3 turns and spaces its steps differently, and `blurWgsl` averages one such block. */
export const horizonsWgsl = /* wgsl */ `
${REACH.wgsl}
${readTexelsWgsl}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec2u {
  let at = vec2i(in.position.xy);
  var own = texelAt(at);
  if (own.position.z >= NO_SURFACE) { return packed(own); }
  let pixel = pixelSizeAt(own.position.z);
  let radius = min(reach.world, reach.pixels * pixel);
  // Rises that rounding could have made do not count: of normals, and of an orthographic depth, whose steps are a share of its range.
  let slack = 0.1 + f32(frame.orthographic) * (frame.far - frame.near) * 2e-7 / pixel;
  let place = f32((at.x + at.y) % 3 * 3 + at.y % 3);
  let angle = (place + 0.5) * ${(2 * Math.PI) / DIRECTIONS / 9};
  var direction = vec2f(cos(angle), sin(angle));
  var phase = place * ${4 / 9};
  var sum = 0.0;
  for (var turn = 0; turn < ${DIRECTIONS}; turn++) {
    var horizon = 0.0;
    for (var step = 0.0; step < ${STEPS}.0; step += 1.0) {
      // Steps crowd near the texel, so that a hairline gap and a whole corner are both found.
      let share = (step + fract(phase)) / ${STEPS}.0;
      let offset = direction * mix(1.0, 0.5 * radius / pixel, share * share);
      let toward = (texelAt(at + vec2i(round(offset))).position - own.position) / radius;
      let squared = min(dot(toward, toward), 9.0) + 1e-9;
      let rise = (dot(toward, own.normal) - 0.3 * pixel / radius) * inverseSqrt(squared) - slack;
      // What is far in front counts for nothing, or it would have a halo. Fading toward the last step leaves no rim.
      let nearness = saturate(1.0 - squared * 0.35);
      horizon = max(horizon, rise * nearness * nearness * (1.0 - share * share * share));
    }
    sum += horizon;
    direction = mat2x2f(${[1, 1, -1, 1].map((sign) => sign * Math.SQRT1_2)}) * direction;
    phase += 0.618034;
  }
  own.occlusion = saturate(sum * ${1.5 / DIRECTIONS});
  return packed(own);
}
`;

export const blurWgsl = /* wgsl */ `
${readTexelsWgsl}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec2u {
  let at = vec2i(in.position.xy);
  var own = texelAt(at);
  let pixel = pixelSizeAt(own.position.z);
  var sum = vec2f();
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let other = texelAt(at + vec2i(x, y));
      let apart = abs(dot(other.position - own.position, own.normal + other.normal)) / pixel;
      sum += vec2f(other.occlusion, 1.0) * saturate(2.0 - apart * 0.25) * saturate(dot(own.normal, other.normal) + 0.1);
    }
  }
  own.occlusion = sum.x / sum.y;
  return packed(own);
}
`;

/** `fragment` gives the share of colour to take away, as alpha, and `covered` gives 1. Both leave the background's samples alone. */
export const darkenWgsl = memoize(
  (samples: number) => /* wgsl */ `
${readTexelsWgsl}
${readDepthWgsl(samples)}

struct Darkened { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }

@fragment fn covered(in: Fullscreen) -> Darkened {
  return Darkened(vec4f(0.0, 0.0, 0.0, 1.0), sampleBits(opaqueDepths(vec2i(in.position.xy)) > vec4f()));
}

@fragment fn fragment(in: Fullscreen) -> Darkened {
  let pixel = vec2i(in.position.xy);
  let depths = opaqueDepths(pixel);
  let seen = depths > vec4f();
  if (!any(seen)) { return Darkened(); }
  // At an edge the samples lie on different surfaces, and each takes the texels that are in its plane.
  let z = vec4f(${[...'xyzw'].map((part) => `distanceOfDepth(select(maxOf(depths), depths.${part}, seen.${part}))`)});
  let spreads = select(z, vec4f(1.0), frame.orthographic != 0u);
  let x = mix(vec4f(frame.window.x), vec4f(frame.window.y), (in.position.x + SAMPLE_X - SAMPLE_X.x) / frame.size.x) * spreads;
  let y = mix(vec4f(frame.window.w), vec4f(frame.window.z), (in.position.y + SAMPLE_Y - SAMPLE_Y.x) / frame.size.y) * spreads;
  let perPixel = 1.0 / (pixelSizeAt(1.0) * spreads);
  var sums = vec4f();
  // A sample that is in no texel's plane, as on a thin rod, stays light.
  var weights = vec4f(0.003);
  for (var corner = 0; corner < 4; corner++) {
    let step = vec2i(corner & 1, corner >> 1u);
    let texel = texelAt((pixel >> vec2u(1u)) + step);
    let nearness = 1.05 - abs(vec2f(step) - vec2f(pixel & vec2i(1)) * 0.5);
    let apart = min(abs(mat3x4f(x, y, z) * texel.normal - dot(texel.normal, texel.position)) * perPixel, vec4f(1e4));
    let weight = nearness.x * nearness.y / (0.03 + apart * apart);
    sums += weight * texel.occlusion;
    weights += weight;
  }
  let occlusion = dot(sums / weights, vec4f(seen)) / dot(vec4f(seen), vec4f(1.0));
  return Darkened(vec4f(0.0, 0.0, 0.0, occlusion * 0.85), sampleBits(seen));
}
`,
);
