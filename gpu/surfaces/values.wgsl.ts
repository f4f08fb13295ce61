// Surfaces that have a value at each vertex, or a page's material, which reads their values. Only their own shaders have any of this.
import { colormapWgsl, ROWS_PER_LINE } from '../colormaps/colormaps.wgsl.js';
import { contoursWgsl } from '../colormaps/contours.wgsl.js';
import { memoize } from '../memoize.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import { COLORMAPPED, CONTOURED, HAS_VALUES, MESH } from './surface.wgsl.js';

/** A mesh's values come before its `contoursAt`, the last vertex's first. */
const surfaceValuesWgsl = /* wgsl */ `
fn contoursOf(mesh: u32) -> u32 { return heap[mesh + ${MESH.at.contoursAt}u]; }

// Of the vertex that \`meshVertex\` last gave: its place in its mesh, and its value's offset.
fn vertexInputs(features: u32) -> vec4f {
  let offset = select(copyOffset, heapFloat(contoursOf(lastVertex.x) - 1u - lastVertex.y), has(features, ${HAS_VALUES}u));
  return vec4f(heapVec3(lastVertex.z) + heapVec3(lastVertex.x + ${MESH.at.pivot}u), offset);
}

// Both colours are linear.
fn valuedColor(color: vec4f, row: u32, contours: u32, inputs: vec4f, features: u32) -> vec4f {
  var out = color;
  let offset = inputs.w;
  let isListed = row / ${ROWS_PER_LINE}u < textureDimensions(colormaps).y;
  customInputs = vec4f(inputs.xyz, select(offset, mappedValue(row, offset), isListed));
  if (has(features, ${COLORMAPPED}u)) {
    let mapped = mappedColor(row, offset);
    out *= vec4f(toLinear(mapped.rgb), mapped.a);
  }
  let slope = length(vec2f(dpdx(offset), dpdy(offset)));
  if (has(features, ${CONTOURED}u) && !isUnknown(offset)) {
    out = vec4f(toLinear(contoured(toSrgb(out.rgb), contourCover(contours, offset, slope))), out.a);
  }
  return out;
}
`;

/** Needs `surfaceVertexWgsl`. */
export const VALUES_WGSL = [colormapWgsl, contoursWgsl, surfaceValuesWgsl];

/** `chunk` is one that draws surfaces, and has their colour in `smooth2`. */
export const withValues = memoize((chunk: ShaderChunk): ShaderChunk => {
  const { name, smooth, flat } = chunk;
  return {
    ...chunk,
    name: `${name}Valued`,
    smooth: smooth + 1,
    flat: flat + 1,
    shared: [...chunk.shared!, chunk.wgsl, ...VALUES_WGSL],
    wgsl: /* wgsl */ `
fn ${name}ValuedVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  var out = ${name}Vertex(row, quad, corner);
  out.smooth${smooth} = vertexInputs(rows[row].extra);
  out.flat${flat} = vec4u(row, contoursOf(lastVertex.x), rows[row].extra, 0u);
  return out;
}

fn ${name}ValuedFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  var valued = in;
  valued.smooth2 = valuedColor(in.smooth2, in.flat${flat}.x, in.flat${flat}.y, in.smooth${smooth}, in.flat${flat}.z);
  return ${name}Fragment(valued, counterClockwise);
}
`,
  };
});
