import { chunkSilhouette } from '../outlines/silhouette.js';
import type { ShaderChunk } from '../translucent/chunk.js';
import { lineWgsl } from './line.wgsl.js';
import { field } from './strip.wgsl.js';
import { stripsChunk } from './translucent.wgsl.js';

/** A row's `data` is its line. */
export const lineChunk: ShaderChunk = {
  ...stripsChunk,
  name: 'line',
  wgsl: /* wgsl */ `
${lineWgsl}

fn lineVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let strip = lineStrip(row, rows[row].data, quad);
  return stripVaryings(strip, lineCorner(strip, corner));
}

fn lineFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let strip = stripFrom(in);
  let at = samplesOf(strip, in.clip.xy);
  coverStrip(strip, in.clip.xy, at.centre.x, inStroke(strip, at));
  if (!any(covered)) { return vec4f(); }
  return strokeColor(strip, at.centre);
}
`,
};

export const lineSilhouette = chunkSilhouette(
  lineChunk,
  /* wgsl */ `
fn silhouetteCorner(row: u32, quad: u32, corner: u32) -> Varyings {
  let line = rows[row].data;
  if (quad >= ${field('quads')}) { return stripVaryings(Strip(), NOWHERE); }
  return lineVertex(row, quad, corner);
}

fn silhouetteCoverage(in: Varyings) -> f32 {
  let strip = stripFrom(in);
  let at = samplesOf(strip, in.clip.xy);
  let gone = isGone(strip, in.clip.xy, stripDepth(strip, at.centre.x));
  // A hairline counts for more than it covers, or its outline would be faint.
  return select(dot(vec4f(inStroke(strip, at)), vec4f(0.25)) / min(strip.size.y, 1.0), 0.0, gone);
}
`,
);
