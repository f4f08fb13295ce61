// Whether a receiver is within a projector's `max-angle`. Needs `receiverWgsl`.
export const facingWgsl = /* wgsl */ `
const VOTERS = 24.0;
// In CSS pixels.
const VOTING_RADIUS = 9.0;
// Further than this from the least cosine, a pixel decides alone.
const CLEAR_CUT = 0.4;

fn normalOf(receiver: Receiver, slope: vec2f) -> vec3f { return normalize(receiver.normals * vec3f(slope, 1.0)); }

// How much paint it takes from a projector along \`axis\`. Near the limit the facets of rough ground fall on either side, so
// its neighbours vote. Unless they are rough themselves, those past a crease do not, which keeps built things sharp.
fn shareFacing(receiver: Receiver, pixel: vec2i, sample: u32, axis: vec3f, least: f32, doubt: f32) -> f32 {
  let normal = normalOf(receiver, receiver.slope.xy);
  let own = f32(dot(normal, axis) >= mix(least, 1.0, doubt));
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
      let vote = vec2f(f32(dot(other, axis) >= mix(least, 1.0, max(doubt, 0.0))), 1.0);
      votes += vec4f(vote * f32(dot(other, normal) > 0.82), vote);
      bumps += f32(abs(dot(other, last) - 0.59) < 0.39);
      last = other;
    }
    level &= dot(other, normal) > 0.9995;
    voter -= 1.0;
    // A flat wall needs no more than four.
    continuing { break if voter == 0.0 || (level && voter <= VOTERS - 4.0); }
  }
  let rough = max(smoothstep(0.4, 0.65, bumps / max(votes.w, VOTERS / 2.0)), -doubt);
  return smoothstep(0.3, 0.7, mix(votes.x / votes.y, votes.z / votes.w, rough));
}
`;
