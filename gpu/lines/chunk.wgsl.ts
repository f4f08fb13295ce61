import type { Chunk } from '../translucent/chunk.js';
import { ON_TOP } from './flags.js';
import { lineWgsl } from './line.wgsl.js';
import { spanWgsl, stripWgsl } from './strip.wgsl.js';

/** A row's `data` is its line. */
export const lineChunk: Chunk = {
  name: 'line',
  smooth: 0,
  flat: 6,
  even: true,
  wgsl: ({ samples }) => /* wgsl */ `
${spanWgsl}
${stripWgsl(samples)}
${lineWgsl}

fn lineVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let strip = lineStrip(row, rows[row].data, quad);
  var out: Varyings;
  out.clip = lineCorner(strip, corner);
  out.flat0 = bitcast<vec4u>(strip.axis);
  out.flat1 = bitcast<vec4u>(strip.size);
  out.flat2 = bitcast<vec4u>(strip.depth);
  out.flat3 = strip.look;
  out.flat4 = bitcast<vec4u>(strip.turns);
  out.flat5 = bitcast<vec4u>(strip.phases);
  return out;
}

fn lineFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let strip = Strip(
    bitcast<vec4f>(in.flat0), bitcast<vec4f>(in.flat1), bitcast<vec4f>(in.flat2), in.flat3, bitcast<vec4f>(in.flat4),
      bitcast<vec4f>(in.flat5),
  );
  let at = samplesOf(strip, in.clip.xy);
  covered = inStroke(strip, at) & vec4(!isGone(strip, in.clip.xy, stripDepth(strip, at.centre.x)));
  if (!any(covered)) { return vec4f(); }
  let depth = restingDepth(strip, in.clip.xy, at.centre.x);
  sampleDepths = vec4f(select(depth, 1.0, flagged(strip.look.z, ${ON_TOP}u)));
  return strokeColor(strip, at.centre);
}
`,
};
