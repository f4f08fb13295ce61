import { ON_TOP } from './flags.js';
import { spanWgsl, stripWgsl } from './strip.wgsl.js';

const passingWgsl = /* wgsl */ `
fn stripVaryings(strip: Strip, clip: vec4f) -> Varyings {
  var out: Varyings;
  out.clip = clip;
  out.flat0 = bitcast<vec4u>(strip.axis);
  out.flat1 = bitcast<vec4u>(strip.size);
  out.flat2 = bitcast<vec4u>(strip.depth);
  out.flat3 = strip.look;
  out.flat4 = bitcast<vec4u>(strip.turns);
  out.flat5 = bitcast<vec4u>(strip.phases);
  return out;
}

fn stripFrom(in: Varyings) -> Strip {
  return Strip(
    bitcast<vec4f>(in.flat0), bitcast<vec4f>(in.flat1), bitcast<vec4f>(in.flat2), in.flat3, bitcast<vec4f>(in.flat4),
      bitcast<vec4f>(in.flat5),
  );
}

fn coverStrip(strip: Strip, pixel: vec2f, x: f32, inside: vec4<bool>) {
  covered = inside & vec4(!isGone(strip, pixel, stripDepth(strip, x)));
  if (any(covered)) { sampleDepths = vec4f(select(restingDepth(strip, pixel, x), 1.0, flagged(strip.look.z, ${ON_TOP}u))); }
}
`;

/** What the translucent chunks of lines and edges have in common. */
export const stripsChunk = { smooth: 0, flat: 6, blendsOnce: true, shared: [spanWgsl, stripWgsl, passingWgsl] };
