import { memoize } from '../memoize.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import { surfaceChunk, TWICE } from './translucent.wgsl.js';

/** For a large mesh with just these features, whose triangles may come in any order, and so both sides at once. */
export const meshChunk = memoize((features: number): ShaderChunk => ({
  ...surfaceChunk,
  name: 'whole',
  features,
  wgsl: /* wgsl */ `
fn wholeVertex(row: u32, vertex: u32, corner: u32) -> Varyings {
  return surfaceVaryings(row, vertex, true, ${features}u, rowAxes(row), rowOrigin(row), rowColor(row));
}

fn wholeFragment(given: Varyings, counterClockwise: bool) -> vec4f {
  var in = given;
  in.flat0.x = keptFeatures(${features}u);
  ${features & TWICE ? 'in.flat0.z = pack2x16float(unpack2x16float(in.flat0.z) * vec2f(select(-1.0, 1.0, isFront(in, counterClockwise)), 1.0));' : ''}
  return shadeCorners(in, counterClockwise);
}
`,
}));
