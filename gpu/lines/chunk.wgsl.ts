import type { Chunk } from '../translucent/chunk.js';
import { lineWgsl } from './line.wgsl.js';
import { stripsChunk } from './translucent.wgsl.js';

/** A row's `data` is its line. */
export const lineChunk: Chunk = {
  ...stripsChunk,
  name: 'line',
  wgsl: () => /* wgsl */ `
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
