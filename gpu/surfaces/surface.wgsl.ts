// Fetching and shading triangles. Opaque pipelines pass `features` as a constant, so that what they lack costs nothing.
import { struct } from '../struct.js';

export const HAS_NORMALS = 1;
export const HAS_UVS = 2;
export const HAS_COLORS = 4;
/** It is not the default material. */
export const HAS_MATERIAL = 8;
export const HAS_MAP = 16;
export const UNLIT = 32;
export const DOUBLE_SIDED = 64;
export const INSIDE_OUT = 128;
export const NO_SHADOW = 256;
export const NO_DECALS = 512;
export const HAS_UVS2 = 1024;
export const CLIPPED = 2048;
/** The alpha modes that do not blend. */
export const IGNORES_ALPHA = 4096;
export const MASKED = 8192;
/** In the order of a material's textures. */
export const MAP_FEATURES = [HAS_MAP, 1 << 14, 1 << 15, 1 << 16, 1 << 17];
export const DATA_MAPS = 15 << 14;
export const GLOWS = 1 << 18;
/** It is cut, and is a solid with no gap in it. */
export const CLOSED = 1 << 19;
export const HAS_TANGENTS = 1 << 20;
/** The material has `Layers`; the next four say which of their costlier parts. */
export const LAYERED = 1 << 21;
export const LAYER_MAPS = 1 << 22;
export const COATED = 1 << 23;
export const IRIDESCENT = 1 << 24;
export const GLASS = 1 << 25;
export const LAYERS = 31 << 21;
/** It has a value at each vertex, which gives its colour, or its contours. */
export const COLORMAPPED = 1 << 26;
export const CONTOURED = 1 << 27;
export const HAS_VALUES = COLORMAPPED | CONTOURED;
/** Bands travel along its u. */
export const FLOWS = 1 << 29;
/** It has a page's material. */
export const CUSTOM = 1 << 28;
/** It is a ghost, which only the pass of ghosts draws. */
export const GHOSTED = 1 << 30;
/** What is drawn among the opaque surfaces, and yet cannot be trusted to hide what is behind it. */
export const SEE_THROUGH = GHOSTED | GLASS | MASKED | CUSTOM;
export const READS_VALUES = HAS_VALUES | CUSTOM;
/** What reads uvs. */
export const MAPS = HAS_MAP | DATA_MAPS | LAYERED | FLOWS | CUSTOM;

/** A ghost shows both its sides, and of its other features needs only its cuts and the layout of its vertices. */
export const ghosted = (features: number): number =>
  (features & (HAS_NORMALS | HAS_UVS | HAS_COLORS | HAS_UVS2 | HAS_TANGENTS | CLIPPED)) | DOUBLE_SIDED | GHOSTED;

/**
 * A mesh in the heap is this header, its vertices, any values and contours, and its indices. A vertex is a position,
 * then any normal, uv, colour, second uv and tangent.
 */
export const MESH = struct('Mesh', {
  indexCount: 'u32',
  indicesAt: 'u32',
  contoursAt: 'u32',
  /** What its positions are measured from. */
  pivot: 'vec3f',
});

export const vertexWords = (features: number): number =>
  3 +
  (features & HAS_NORMALS ? 1 : 0) +
  (features & HAS_UVS ? 2 : 0) +
  (features & HAS_COLORS ? 1 : 0) +
  (features & HAS_UVS2 ? 2 : 0) +
  (features & HAS_TANGENTS ? 1 : 0);

/** Needs `commonWgsl` and `drawDataWgsl`. A row's `data` is its mesh, and its `extra` is its features. */
export const surfaceVertexWgsl = /* wgsl */ `
struct Surface {
  position: vec3f,
  normal: vec3f,
  // Both sets.
  uv: vec4f,
  // Linear. Its alpha is the vertex's and the material's, without the row's.
  color: vec4f,
  tangent: vec4f,
}

// For glass: how much its mesh is scaled, which each stage sets, and how much of what is under the pixel it hides.
var<private> meshScale = 1.0;
var<private> glassAlpha = 1.0;

fn has(features: u32, feature: u32) -> bool { return (features & feature) != 0u; }
fn meshIndexCount(mesh: u32) -> u32 { return heap[mesh + ${MESH.at.indexCount}u]; }
fn meshIndex(mesh: u32, corner: u32) -> u32 { return heap[heap[mesh + ${MESH.at.indicesAt}u] + corner]; }

fn unpackOctahedral(word: u32) -> vec3f {
  let folded = unpack2x16snorm(word);
  let z = 1.0 - abs(folded.x) - abs(folded.y);
  return vec3f(folded + select(vec2f(1.0), vec2f(-1.0), folded >= vec2f(0.0)) * max(-z, 0.0), z);
}

// The cofactor matrix carries normals through uneven and zero scales.
fn cofactors(axes: mat3x3f) -> mat3x3f { return mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])); }

// The mesh and the number of the vertex that was last fetched, and where that is in the heap.
var<private> lastVertex: vec3u;
// For a page's material: the pixel's place in its mesh, then its value.
var<private> customInputs: vec4f;

fn meshVertex(mesh: u32, vertex: u32, features: u32, axes: mat3x3f, origin: vec3f, color: vec4f) -> Surface {
  let normalWords = u32(has(features, ${HAS_NORMALS}u));
  let uvWords = u32(has(features, ${HAS_UVS}u)) * 2u;
  let firstWords = 3u + normalWords + uvWords + u32(has(features, ${HAS_COLORS}u));
  let mostWords = firstWords + u32(has(features, ${HAS_UVS2}u)) * 2u;
  let at = mesh + ${MESH.words}u + vertex * (mostWords + u32(has(features, ${HAS_TANGENTS}u)));
  lastVertex = vec3u(mesh, vertex, at);
  let hand = select(1.0, -1.0, has(features, ${INSIDE_OUT}u));
  var out = Surface(axes * heapVec3(at) + origin, vec3f(0.0), vec4f(0.0), vec4f(toLinear(color.rgb), 1.0), vec4f());
  if (has(features, ${HAS_NORMALS}u)) {
    let normal = cofactors(axes) * unpackOctahedral(heap[at + 3u]);
    out.normal = normal * (inverseSqrt(max(dot(normal, normal), 1e-37)) * hand);
  }
  if (has(features, ${GLASS}u)) { meshScale = (length(axes[0]) + length(axes[1]) + length(axes[2])) / 3.0; }
  if (has(features, ${HAS_TANGENTS}u)) {
    let tangent = unpack4x8snorm(heap[at + mostWords]);
    out.tangent = vec4f(axes * tangent.xyz, tangent.w * hand);
  }
  if (has(features, ${HAS_UVS}u)) { out.uv = heapVec2(at + 3u + normalWords).xyxy; }
  if (has(features, ${HAS_UVS2}u)) { out.uv = vec4f(out.uv.xy, heapVec2(at + firstWords)); }
  if (has(features, ${HAS_COLORS}u)) {
    let own = unpack4x8unorm(heap[at + 3u + normalWords + uvWords]);
    out.color *= vec4f(toLinear(own.rgb), own.a);
  }
  return out;
}

fn rowVertex(row: u32, vertex: u32, features: u32) -> Surface {
  return meshVertex(rows[row].data, vertex, features, rowAxes(row), rowOrigin(row), rowColor(row));
}
`;
