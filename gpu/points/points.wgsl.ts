import { chunkSilhouette } from '../outlines/silhouette.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';

/** A point in the heap is a position and a colour. */
export const POINT_WORDS = 4;

/** A row's `data` is its first point, `material` the bits of its width, and `extra` whether that is in pixels. */
const dotWgsl = /* wgsl */ `
struct Dot { clip: vec4f, position: vec3f, disc: vec2f, color: vec4f }

// One triangle round the disc has half the vertices of a quad.
fn dotCorner(row: u32, index: u32, corner: u32) -> Dot {
  let at = rows[row].data + index * ${POINT_WORDS}u;
  let axes = rowAxes(row);
  let position = axes * heapVec3(at) + rowOrigin(row);
  let pixel = worldPerPixel(position);
  let unit = select(greatestScale(axes), pixel, rows[row].extra != 0u);
  // A smaller disc could fall between the centres of pixels.
  let radius = max(0.5 * bitcast<f32>(rows[row].material) * unit, 0.71 * pixel / frame.ratio);
  let disc = select(vec2f(f32(corner) * 3.4642 - 1.7321, -1.0), vec2f(0.0, 2.0), corner > 1u);
  let clip = toClip(position + (frame.right * disc.x + frame.up * disc.y) * radius);
  return Dot(clip, position, disc, rowColor(row) * unpack4x8unorm(heap[at + 3u]));
}
`;

/** The row is the instance, and each three vertices are a point. */
export const pointsWgsl = /* wgsl */ `
${dotWgsl}

struct Varyings { @builtin(position) clip: vec4f, @location(0) disc: vec2f, @location(1) @interpolate(flat) color: vec3f }

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) row: u32) -> Varyings {
  let made = dotCorner(row, index / 3u, index % 3u);
  return Varyings(select(made.clip, NOWHERE, isClipped(row, made.position)), made.disc, made.color.rgb);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  if (dot(in.disc, in.disc) > 1.0) { discard; }
  return vec4f(in.color, 1.0);
}
`;

export const pointsChunk: ShaderChunk = {
  name: 'points',
  smooth: 2,
  flat: 0,
  wgsl: /* wgsl */ `
${dotWgsl}

fn pointsVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let made = dotCorner(row, quad, corner);
  var out: Varyings;
  out.clip = select(made.clip, NOWHERE, isClipped(row, made.position));
  out.smooth0 = vec4f(made.disc, 0.0, 0.0);
  out.smooth1 = made.color;
  return out;
}

fn pointsFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  return premultiplied(in.smooth1) * f32(dot(in.smooth0, in.smooth0) <= 1.0);
}
`,
};

export const pointsSilhouette = chunkSilhouette(
  pointsChunk,
  /* wgsl */ `return pointsVertex(row, quad, corner);`,
  /* wgsl */ `return f32(dot(in.smooth0, in.smooth0) <= 1.0);`,
);
