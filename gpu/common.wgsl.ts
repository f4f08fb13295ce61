// What every shader sees. Positions are measured from the eye, along the world's axes.
import { RATE_STEPS } from '../src/math/clock.js';
import { struct } from './struct.js';

/** A position is a whole number of cells plus a small offset. Cells subtract exactly, so far-off scenes do not jitter. */
export const CELL = 64;

export const FRAME = struct('Frame', {
  clipFromEye: 'mat4x4f',
  planes: 'array<vec4f, 6>',
  /** Left, right, bottom and top, as in `View`. */
  window: 'vec4f',
  cell: 'vec3i',
  /** The time; see `cycles`. */
  ticks: 'u32',
  offset: 'vec3f',
  /** Target pixels to a CSS pixel, vertically. */
  ratio: 'f32',
  right: 'vec3f',
  orthographic: 'u32',
  up: 'vec3f',
  mirrored: 'u32',
  forward: 'vec3f',
  near: 'f32',
  /** Target pixels. */
  size: 'vec2f',
  cssSize: 'vec2f',
  far: 'f32',
  /** As in `View`. */
  corner: 'vec2f',
  captionWidths: 'vec2f',
});

/** `data`, `material` and `extra` are for the row's painter to fill. */
export const ROW = struct('Row', {
  axisX: 'vec3f',
  color: 'u32',
  axisY: 'vec3f',
  opacity: 'f32',
  axisZ: 'vec3f',
  flags: 'u32',
  /** `cell` and `offset` place the content's pivot. */
  offset: 'vec3f',
  data: 'u32',
  cell: 'vec3i',
  material: 'u32',
  /** Half the size of its world box. */
  extent: 'vec3f',
  extra: 'u32',
});

/** Group 0, bindings 0 and 1. Read a row's fields one by one: copying a whole row loads all of it. */
export const commonWgsl = /* wgsl */ `
diagnostic(off, derivative_uniformity);
${FRAME.wgsl}
${ROW.wgsl}
@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> rows: array<Row>;

const PI = 3.14159265;
// Outside the view, for vertices that should draw nothing.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

fn fromEye(cell: vec3i, offset: vec3f) -> vec3f { return vec3f(cell - frame.cell) * ${CELL}.0 + (offset - frame.offset); }
fn rowOrigin(row: u32) -> vec3f { return fromEye(rows[row].cell, rows[row].offset); }
fn rowAxes(row: u32) -> mat3x3f { return mat3x3f(rows[row].axisX, rows[row].axisY, rows[row].axisZ); }
// Straight sRGB, with the opacity in its alpha.
fn rowColor(row: u32) -> vec4f { return unpack4x8unorm(rows[row].color) * vec4f(1.0, 1.0, 1.0, rows[row].opacity); }
fn greatestScale(axes: mat3x3f) -> f32 { return sqrt(max(dot(axes[0], axes[0]), max(dot(axes[1], axes[1]), dot(axes[2], axes[2])))); }
fn maxOf(v: vec4f) -> f32 { return max(max(v.x, v.y), max(v.z, v.w)); }

fn toClip(position: vec3f) -> vec4f { return frame.clipFromEye * vec4f(position, 1.0); }
fn towardEye(position: vec3f) -> vec3f { return select(normalize(-position), -frame.forward, frame.orthographic != 0u); }

// The height of a CSS pixel at a position, in world units.
fn worldPerPixel(position: vec3f) -> f32 {
  return (frame.window.w - frame.window.z) / frame.cssSize.y * select(dot(position, frame.forward), 1.0, frame.orthographic != 0u);
}

// The line of sight through a pixel of the target: its start, and its step for each unit of distance along the view's direction.
fn viewRay(pixel: vec2f) -> mat2x3f {
  let aside = mat2x3f(frame.right, frame.up) * mix(frame.window.xw, frame.window.yz, pixel / frame.size);
  let start = aside * f32(frame.orthographic);
  return mat2x3f(start, frame.forward + (aside - start));
}

// How far along the view's direction a value of the depth buffer lies.
fn distanceOfDepth(depth: f32) -> f32 {
  if (frame.orthographic != 0u) { return frame.far - depth * (frame.far - frame.near); }
  return 1.0 / (depth * (1.0 / frame.near - 1.0 / frame.far) + 1.0 / frame.far);
}

fn positionOfDepth(pixel: vec2f, depth: f32) -> vec3f { return viewRay(pixel) * vec2f(1.0, distanceOfDepth(depth)); }

// How far through its cycle something is that repeats so often a second. Integers wrap exactly, so it never jumps or coarsens.
fn cycles(rate: f32) -> f32 { return f32((frame.ticks * u32(i32(round(rate * ${RATE_STEPS}.0)))) >> 8u) / ${2 ** 24}.0; }
fn toLinear(c: vec3f) -> vec3f { return select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045)); }
fn toSrgb(c: vec3f) -> vec3f { return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, c * 12.92, c <= vec3f(0.0031308)); }
fn premultiplied(color: vec4f) -> vec4f { return vec4f(color.rgb * color.a, color.a); }
`;

/** Group 1, as from `GpuScene.drawData`: the heap page and the textures that one draw reads. Needs `commonWgsl`. */
export const drawDataWgsl = /* wgsl */ `
@group(1) @binding(0) var<storage> heap: array<u32>;
@group(1) @binding(1) var repeating: sampler;
@group(1) @binding(2) var clamping: sampler;
@group(1) @binding(3) var images: texture_2d_array<f32>;

// Images are filtered in premultiplied linear light, and the picture is blended in premultiplied sRGB.
fn unpremultiplied(texel: vec4f) -> vec4f { return vec4f(texel.rgb / max(texel.a, 1e-4), texel.a); }
fn encoded(texel: vec4f) -> vec4f { return premultiplied(vec4f(toSrgb(saturate(unpremultiplied(texel).rgb)), texel.a)); }
// The value of the instance that was last fetched, from its set's origin.
var<private> copyOffset = 0.0;
fn heapFloat(at: u32) -> f32 { return bitcast<f32>(heap[at]); }
fn heapVec2(at: u32) -> vec2f { return bitcast<vec2f>(vec2u(heap[at], heap[at + 1u])); }
fn heapVec3(at: u32) -> vec3f { return bitcast<vec3f>(vec3u(heap[at], heap[at + 1u], heap[at + 2u])); }
`;

/** A vertex stage whose one triangle covers the target: draw three vertices. */
export const fullscreenWgsl = /* wgsl */ `
struct Fullscreen { @builtin(position) position: vec4f, @location(0) uv: vec2f, @location(1) @interpolate(flat) instance: u32 }

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Fullscreen {
  let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
  return Fullscreen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv, instance);
}
`;

/** Where a pixel's four samples lie, from its centre: WebGPU's standard pattern, or all at the centre without multisampling. */
export const samplePatternWgsl = (samples: number): string => /* wgsl */ `
const SAMPLE_X = vec4f(-1.0, 3.0, -3.0, 1.0) * ${samples > 1 ? 0.125 : 0};
const SAMPLE_Y = vec4f(-3.0, -1.0, 1.0, 3.0) * ${samples > 1 ? 0.125 : 0};

fn sampleBits(which: vec4<bool>) -> u32 { return dot(vec4u(which), vec4u(1u, 2u, 4u, 8u)); }
`;
