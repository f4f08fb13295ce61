// Rebuilds the opaque surface under a pixel from the depth buffer: where it is, and its tangent plane.

export const receiverWgsl = (samples: number): string => /* wgsl */ `
fn depthAt(pixel: vec2i, sample: u32) -> f32 { return textureLoad(depthTexture, pixel, sample); }

// 0 stands for no surface.
fn sampleDepths(pixel: vec2i) -> vec4f {
  return vec4f(depthAt(pixel, 0u), ${samples > 1 ? 'depthAt(pixel, 1u), depthAt(pixel, 2u), depthAt(pixel, 3u)' : 'vec3f()'});
}

fn depthBeside(pixel: vec2i, sample: u32) -> f32 {
  return select(-1.0, depthAt(pixel, sample), all(vec2u(pixel) < vec2u(frame.size)));
}

// Depth is linear across the screen on any plane. Its slope is taken on whichever side carries on straighter, since the
// other may be another surface. \`step\` is the change of depth for a slope of 45 degrees.
// Gives the slope, its bend, the side (0 where both agree), and the other side's bend.
fn depthSlope(pixel: vec2i, axis: vec2i, sample: u32, depth: f32, step: f32) -> vec4f {
  let near = vec2f(depthBeside(pixel - axis, sample), depthBeside(pixel + axis, sample));
  let slopes = vec2f(depth - near.x, near.y - depth);
  let kink = abs(slopes.x - slopes.y);
  if (kink < 0.1 * (step + abs(slopes.x))) { return vec4f((slopes.x + slopes.y) / 2.0, kink / 2.0, 0.0, 0.0); }
  let far = vec2f(depthBeside(pixel - 2 * axis, sample), depthBeside(pixel + 2 * axis, sample));
  let bends = abs(depth - 2.0 * near + far);
  let best = select(vec4f(slopes.y, bends.y, 1.0, bends.x), vec4f(slopes.x, bends.x, -1.0, bends.y), bends.x < bends.y);
  // Something too thin to measure would seem edge-on, and be smeared with paint from far away.
  return select(best, vec4f(0.0, best.yzw), best.y > 8.0 * step && best.y > 0.5 * abs(best.x));
}

fn distancePerDepth(distance: f32) -> f32 {
  return select(distance * (distance / frame.far - distance / frame.near), frame.near - frame.far, frame.orthographic != 0u);
}

// The world units that a pixel spans right and up, at a distance.
fn pixelSpan(distance: f32) -> vec2f {
  return (frame.window.yz - frame.window.xw) / frame.size * select(distance, 1.0, frame.orthographic != 0u);
}

struct Receiver {
  // At the pixel's centre, with the steps along the surface for a pixel right and down.
  position: vec3f,
  steps: mat2x3f,
  // In perspective, what these steps put at an offset is really at offset / (1 - dot(tilt, offset)).
  tilt: vec2f,
  // The change of depth for a pixel right and down, and for a slope of 45 degrees.
  slope: vec3f,
  depth: f32,
  // From a slope and 1 to the normal that it would give here, toward the eye and of any length.
  normals: mat3x3f,
  // Above 0 at a corner, where the slopes may be of two faces; below 0 where it is rough.
  facingBias: f32,
  // The same for a surface seen from behind the projector, which more likely faces away: 1 for a sliver on a silhouette.
  facingBiasBehind: f32,
  // Which of the pixel's samples lie on it.
  samples: vec4<bool>,
}

// \`reach\` is how many pixels away the steps will be trusted.
fn receiverAt(pixel: vec2i, ray: mat2x3f, depths: vec4f, sample: u32, reach: f32) -> Receiver {
  let own = vec4u(0u, 1u, 2u, 3u) == vec4u(sample);
  let depth = dot(depths, vec4f(own));
  let sampled = distanceOfDepth(depth);
  let step = abs(pixelSpan(sampled).y / distancePerDepth(sampled));
  let right = depthSlope(pixel, vec2i(1, 0), sample, depth, step);
  let down = depthSlope(pixel, vec2i(0, 1), sample, depth, step);
  let slope = vec2f(right.x, down.x);
  let sides = vec2f(right.z, down.z);
  let bends = vec2f(right.y, down.y) / (step + length(slope));
  // On rough ground no normal is worth much, and paint is the likelier answer.
  var facingBias = -min(4.0 * min(bends.x, bends.y), 1.0);
  var unmeasured = right.y + down.y;
  if (any(sides != vec2f(0.0))) {
    // If both slopes are of one face, a neighbour between their sides lies on it too.
    let one = select(sides, vec2f(1.0), sides == vec2f(0.0));
    let other = select(sides, vec2f(-1.0), sides == vec2f(0.0));
    let diagonals = vec2f(depthBeside(pixel + vec2i(one), sample), depthBeside(pixel + vec2i(other), sample));
    let misses = abs(diagonals - depth - slope * mat2x2f(one, other));
    let miss = min(misses.x, misses.y);
    unmeasured += miss;
    if (bends.x + bends.y < 0.02) { facingBias = min(2.0 * miss / (step + length(slope)), 0.15); }
  }
  let rises = SAMPLE_X * slope.x + SAMPLE_Y * slope.y;
  let centre = depth - dot(rises, vec4f(own));
  let distance = distanceOfDepth(max(centre, depth / 2.0));
  let span = pixelSpan(distance);
  let away = ray[1] * distancePerDepth(distance);
  let residuals = abs(depths - centre - rises);
  let steps = mat2x3f(frame.right * span.x + away * slope.x, frame.up * span.y + away * slope.y);

  // Toward a crest the tangent runs off to far places, and would bring their lines here. The secant over the reach does not.
  var easing = 0.0;
  if (reach > 0.0 && length(slope) > 2.0 * step) {
    let offset = round(normalize(slope) * (reach + 1.0));
    let share = (depthBeside(pixel + vec2i(offset), sample) - depth) / dot(slope, offset);
    // Far from 1 either way, the share was measured on some other surface.
    if (share > 0.0) { easing = min(share - 1.0, max(1.0 - share / 3.0, 0.0)); }
  }
  let aside = ray[1] * mat2x3f(frame.right, frame.up);
  let gain = distancePerDepth(distance) / span;
  return Receiver(
    ray[0] + ray[1] * distance,
    steps + mat2x3f(away * slope.x, away * slope.y) * easing,
    slope * select(-(1.0 + easing) * distancePerDepth(distance) / distance, 0.0, frame.orthographic != 0u),
    vec3f(slope, step),
    depth,
    mat3x3f((frame.right - frame.forward * aside.x) * gain.x, (frame.up - frame.forward * aside.y) * gain.y, -frame.forward),
    facingBias,
    min(unmeasured / (step + length(slope)) * 50.0, 1.0) * select(0.15, 1.0, max(right.w, down.w) > 16.0 * step),
    (residuals <= vec4f(0.12 * step + 0.06 * length(slope))) | own,
  );
}

// The rest tells whether a receiver is within a projector's \`max-angle\`.
const VOTERS = 24.0;
// In CSS pixels.
const VOTING_RADIUS = 9.0;
// Further than this from the least cosine, a pixel decides alone.
const CLEAR_CUT = 0.4;

fn normalOf(receiver: Receiver, slope: vec2f) -> vec3f { return normalize(receiver.normals * vec3f(slope, 1.0)); }

// How much paint it takes from a projector along \`axis\`. Near the limit the facets of rough ground fall on either side, so
// its neighbours vote. Unless they are rough themselves, those past a crease do not, which keeps built things sharp.
fn shareFacing(receiver: Receiver, pixel: vec2i, sample: u32, axis: vec3f, least: f32, facingBias: f32) -> f32 {
  let normal = normalOf(receiver, receiver.slope.xy);
  let own = f32(dot(normal, axis) >= mix(least, 1.0, facingBias));
  if (dot(normal, axis) > least + CLEAR_CUT) { return own; }
  // For, and in all: of those that are turned much as it is, then of all on the same surface.
  // Its own counts for several, since a thin face has few voters, and those astride its edges are wrong.
  var votes = vec4f(own, 1.0, own, 1.0) * vec4f(6.0, 6.0, 2.0, 2.0);
  var bumps = 0.0;
  var level = true;
  var last = normal;
  var voter = VOTERS;
  loop {
    // Inward along a sunflower's spiral.
    let offset = round(vec2f(cos(voter * 2.4), sin(voter * 2.4)) * sqrt(voter / VOTERS) * VOTING_RADIUS * frame.ratio);
    let at = pixel + vec2i(offset);
    let depth = depthBeside(at, sample);
    let beside = vec2f(depthBeside(at + vec2i(1, 0), sample), depthBeside(at + vec2i(0, 1), sample));
    let other = normalOf(receiver, beside - depth);
    let depths = vec3f(beside, depth);
    if (all(depths > vec3f(0.0)) && all(abs(depths - receiver.depth) < vec3f(2.0 * length(receiver.slope) * length(offset)))) {
      let vote = vec2f(f32(dot(other, axis) >= mix(least, 1.0, max(facingBias, 0.0))), 1.0);
      votes += vec4f(vote * f32(dot(other, normal) > 0.82), vote);
      bumps += f32(abs(dot(other, last) - 0.59) < 0.39);
      last = other;
    }
    level &= dot(other, normal) > 0.9995;
    voter -= 1.0;
    // A flat wall needs no more than four.
    continuing { break if voter == 0.0 || (level && voter <= VOTERS - 4.0); }
  }
  let rough = max(smoothstep(0.4, 0.65, bumps / max(votes.w, VOTERS / 2.0)), -facingBias);
  return smoothstep(0.3, 0.7, mix(votes.x / votes.y, votes.z / votes.w, rough));
}
`;
