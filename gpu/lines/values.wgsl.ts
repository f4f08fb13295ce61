// Lines that have a value at each point.
import { colormapWgsl } from '../colormaps/colormaps.wgsl.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import * as flag from './flags.js';
import { lineChunk, lineWgsl } from './line.wgsl.js';
import type { StripSource } from './strips.wgsl.js';

/** Needs `lineWgsl` and `colormapWgsl`. */
const lineValuesWgsl = /* wgsl */ `
// A strip's style, with the colour of its value at a place along it.
fn mappedStyle(strip: Strip, x: f32) -> vec4u {
  let row = u32(strip.depth.w);
  let ends = bitcast<vec2f>(strip.style.xy);
  let color = mappedColor(row, mix(ends.x, ends.y, foreshortened(saturate(x / strip.size.x), strip.size.w))) * rowColor(row);
  return select(strip.style, vec4u(vec2u(pack4x8unorm(color)), strip.style.zw), flagged(strip.style.z, ${flag.VALUES}u));
}

fn mappedStrokeColor(strip: Strip, at: vec2f) -> vec4f {
  var mapped = strip;
  mapped.style = mappedStyle(strip, at.x);
  return strokeColor(mapped, at);
}
`;

export const valuedLineChunk: ShaderChunk = {
  ...lineChunk,
  name: 'valuedLine',
  shared: [...lineChunk.shared!, lineChunk.wgsl, colormapWgsl, lineValuesWgsl],
  wgsl: /* wgsl */ `
fn valuedLineVertex(row: u32, quad: u32, corner: u32) -> Varyings { return lineVertex(row, quad, corner); }

fn valuedLineFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let strip = stripFrom(in);
  var mapped = in;
  mapped.flat3 = mappedStyle(strip, samplesOf(strip, in.clip.xy).centre.x);
  return lineFragment(mapped, counterClockwise);
}
`,
};

export const valuedLineSource: StripSource = {
  label: 'lines',
  name: 'line',
  wgsl: lineWgsl + colormapWgsl + lineValuesWgsl,
  shaped: true,
  color: 'mappedStrokeColor',
};
