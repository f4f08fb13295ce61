// Horizon-based ambient occlusion (Bavoil and Sainz), from the depth buffer alone, at half the picture's width and height.
// Positions here are along the view's right, up and forward.
import { fullscreenWgsl } from '../../common.wgsl.js';
import { readDepthWgsl } from '../../depth.js';
import { memoize } from '../../memoize.js';
import { struct } from '../../struct.js';

/** How far occluders are looked for: the lesser of a world length and a number of the target's pixels. */
export const REACH = struct('Reach', { world: 'f32', pixels: 'f32' });

const DIRECTIONS = 8;
const TURN = (2 * Math.PI) / DIRECTIONS;

/** A texel stands for the first sample of every other pixel. It holds a distance, then a normal and the occlusion. */
const texelsWgsl = /* wgsl */ `
${fullscreenWgsl}
const NO_SURFACE = 1e15;

struct Texel { position: vec3f, normal: vec3f, occlusion: f32 }

// What the lens does, read from the frame once: a pixel's corner and size at distance 1, and how those grow with distance.
struct Lens { corner: vec2f, step: vec2f, spread: vec2f, lastTexel: vec2i }

fn lensOfFrame() -> Lens {
  let step = (frame.window.yz - frame.window.xw) / frame.size;
  let flat = f32(frame.orthographic);
  return Lens(frame.window.xw + step * 0.5, step, vec2f(flat, 1.0 - flat), (vec2i(frame.size) - 1) >> vec2u(1u));
}

fn pixelSizeAt(lens: Lens, distance: f32) -> f32 { return -lens.step.y * (lens.spread.x + lens.spread.y * distance); }

fn positionAt(lens: Lens, pixel: vec2i, distance: f32) -> vec3f {
  return vec3f((lens.corner + lens.step * vec2f(pixel)) * (lens.spread.x + lens.spread.y * distance), distance);
}

fn packed(texel: Texel) -> vec2u {
  return vec2u(bitcast<u32>(texel.position.z), pack4x8unorm(vec4f((texel.normal * 127.0 + 127.0) / 255.0, texel.occlusion)));
}
`;

const readTexelsWgsl = /* wgsl */ `
${texelsWgsl}
fn texelAt(lens: Lens, wanted: vec2i) -> Texel {
  let at = clamp(wanted, vec2i(0), lens.lastTexel);
  let words = textureLoad(texels, at, 0).xy;
  let parts = unpack4x8unorm(words.y);
  return Texel(positionAt(lens, at * 2, bitcast<f32>(words.x)), parts.xyz * (255.0 / 127.0) - 1.0, parts.w);
}
`;

/** Finds each texel's distance and normal. */
export const geometryWgsl = memoize(
  (samples: number) => /* wgsl */ `
${texelsWgsl}
${readDepthWgsl(samples)}

// Depth is linear across a plane, so the side that carries on straighter is the one on the same face.
fn tangentAlong(lens: Lens, axis: vec2i, pixel: vec2i, depth: f32, position: vec3f) -> vec3f {
  let near = vec2f(opaqueSample(pixel - axis, 0u), opaqueSample(pixel + axis, 0u));
  let bends = abs(depth - 2.0 * near + vec2f(opaqueSample(pixel - axis * 2, 0u), opaqueSample(pixel + axis * 2, 0u)));
  let back = any(pixel + axis * 2 >= vec2i(frame.size)) || (bends.x < bends.y && all(pixel >= axis * 2));
  let side = select(1, -1, back);
  let beside = select(near.y, near.x, back);
  return normalize(positionAt(lens, pixel + axis * side, distanceOfDepth(select(depth, beside, beside > 0.0))) - position) * f32(side);
}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec2u {
  let lens = lensOfFrame();
  let pixel = vec2i(in.position.xy) * 2;
  let depth = opaqueSample(pixel, 0u);
  if (depth == 0.0) { return packed(Texel(vec3f(NO_SURFACE), vec3f(0.0, 0.0, -1.0), 0.0)); }
  let position = positionAt(lens, pixel, distanceOfDepth(depth));
  let normal = cross(tangentAlong(lens, vec2i(1, 0), pixel, depth, position), tangentAlong(lens, vec2i(0, 1), pixel, depth, position));
  return packed(Texel(position, normalize(normal), 0.0));
}
`,
);

/** Each texel of a block of 3 by 3 turns and spaces its steps differently, and `blurWgsl` averages one such block. */
export const horizonsWgsl = /* wgsl */ `
${REACH.wgsl}
${readTexelsWgsl}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec2u {
  let lens = lensOfFrame();
  let at = vec2i(in.position.xy);
  var own = texelAt(lens, at);
  if (own.position.z >= NO_SURFACE) { return packed(own); }
  let pixel = pixelSizeAt(lens, own.position.z);
  let radius = min(reach.world, reach.pixels * pixel);
  let perRadius = 1.0 / radius;
  // Rises that rounding could have made do not count: of normals, and of an orthographic depth, whose steps are a share of its range.
  let slack = 0.1 + f32(frame.orthographic) * (frame.far - frame.near) * 2e-7 / pixel;
  let place = f32((at.x + at.y) % 3 * 3 + at.y % 3);
  let angle = (place + 0.5) * ${TURN / 9};
  var direction = vec2f(cos(angle), sin(angle));
  var phase = place * ${4 / 9};
  let farthest = 0.5 * radius / pixel;
  var sum = 0.0;
  for (var turn = 0; turn < ${DIRECTIONS}; turn++) {
    // Four steps, crowded near the texel, so that a hairline gap and a whole corner are both found.
    let shares = (vec4f(0.0, 1.0, 2.0, 3.0) + fract(phase)) * 0.25;
    let lengths = 1.0 + (farthest - 1.0) * shares * shares;
    let columns = clamp(vec4i(in.position.x + lengths * direction.x), vec4i(0), vec4i(lens.lastTexel.x));
    let lines = clamp(vec4i(in.position.y + lengths * direction.y), vec4i(0), vec4i(lens.lastTexel.y));
    let distances = bitcast<vec4f>(vec4u(${[...'xyzw'].map((step) => `textureLoad(texels, vec2i(columns.${step}, lines.${step}), 0).x`)}));
    let spreads = lens.spread.x + lens.spread.y * distances;
    let x = ((lens.corner.x + lens.step.x * 2.0 * vec4f(columns)) * spreads - own.position.x) * perRadius;
    let y = ((lens.corner.y + lens.step.y * 2.0 * vec4f(lines)) * spreads - own.position.y) * perRadius;
    let z = (distances - own.position.z) * perRadius;
    let squared = min(x * x + y * y + z * z, vec4f(9.0)) + 1e-9;
    let rises = (mat3x4f(x, y, z) * own.normal - 0.3 * pixel * perRadius) * inverseSqrt(squared) - slack;
    // What is far in front counts for nothing, or it would have a halo. Fading toward the last step leaves no rim.
    let nearness = max(1.0 - squared * 0.35, vec4f());
    sum += max(maxOf(rises * nearness * nearness * (1.0 - shares * shares * shares)), 0.0);
    direction = mat2x2f(${[Math.cos(TURN), Math.sin(TURN), -Math.sin(TURN), Math.cos(TURN)]}) * direction;
    phase += 0.618034;
  }
  own.occlusion = saturate(sum * ${1.55 / DIRECTIONS});
  return packed(own);
}
`;

export const blurWgsl = /* wgsl */ `
${readTexelsWgsl}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec2u {
  let lens = lensOfFrame();
  let at = vec2i(in.position.xy);
  var own = texelAt(lens, at);
  let pixel = pixelSizeAt(lens, own.position.z);
  var sum = vec2f();
  for (var y = -1; y <= 1; y++) {
    for (var x = -1; x <= 1; x++) {
      let other = texelAt(lens, at + vec2i(x, y));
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
  let lens = lensOfFrame();
  let pixel = vec2i(in.position.xy);
  let depths = opaqueDepths(pixel);
  let seen = depths > vec4f();
  if (!any(seen)) { return Darkened(); }
  // At an edge the samples lie on different surfaces, and each takes the texels that are in its plane.
  let z = vec4f(${[...'xyzw'].map((part) => `distanceOfDepth(select(maxOf(depths), depths.${part}, seen.${part}))`)});
  let spreads = lens.spread.x + lens.spread.y * z;
  let x = (lens.corner.x + lens.step.x * (f32(pixel.x) + SAMPLE_X - SAMPLE_X.x)) * spreads;
  let y = (lens.corner.y + lens.step.y * (f32(pixel.y) + SAMPLE_Y - SAMPLE_Y.x)) * spreads;
  let perPixel = -1.0 / (lens.step.y * spreads);
  var sums = vec4f();
  // A sample that is in no texel's plane, as on a thin rod, stays light.
  var weights = vec4f(0.003);
  for (var corner = 0; corner < 4; corner++) {
    let step = vec2i(corner & 1, corner >> 1u);
    let texel = texelAt(lens, (pixel >> vec2u(1u)) + step);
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
