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

export const MATERIAL = struct('Material', {
  emissive: 'vec3f',
  roughness: 'f32',
  repeat: 'vec2f',
  metalness: 'f32',
  layer: 'u32',
});

/** A mesh in the heap is this header, then its vertices, then its indices. A vertex is a position and whichever of normal, uv and colour it has. */
export const MESH = struct('Mesh', { indexCount: 'u32', indicesAt: 'u32' });

export const vertexWords = (features: number): number =>
  3 + (features & HAS_NORMALS ? 1 : 0) + (features & HAS_UVS ? 2 : 0) + (features & HAS_COLORS ? 1 : 0);

/** Needs `commonWgsl` and `sourcesWgsl`. A row's `data` is its mesh, and its `extra` is its features. */
export const surfaceVertexWgsl = /* wgsl */ `
struct Surface {
  position: vec3f,
  normal: vec3f,
  uv: vec2f,
  // Linear, with straight alpha.
  color: vec4f,
}

fn has(features: u32, feature: u32) -> bool { return (features & feature) != 0u; }
fn linearColor(color: vec4f) -> vec4f { return vec4f(toLinear(color.rgb), color.a); }
fn meshIndexCount(mesh: u32) -> u32 { return heap[mesh + ${MESH.at.indexCount}u]; }
fn meshIndex(mesh: u32, corner: u32) -> u32 { return heap[heap[mesh + ${MESH.at.indicesAt}u] + corner]; }

// Normals are stored folded onto an octahedron.
fn unfoldNormal(word: u32) -> vec3f {
  let folded = unpack2x16snorm(word);
  let z = 1.0 - abs(folded.x) - abs(folded.y);
  return vec3f(folded + select(vec2f(1.0), vec2f(-1.0), folded >= vec2f(0.0)) * max(-z, 0.0), z);
}

fn meshVertex(mesh: u32, vertex: u32, features: u32, axes: mat3x3f, origin: vec3f, color: vec4f) -> Surface {
  let normalWords = u32(has(features, ${HAS_NORMALS}u));
  let uvWords = u32(has(features, ${HAS_UVS}u)) * 2u;
  let at = mesh + ${MESH.words}u + vertex * (3u + normalWords + uvWords + u32(has(features, ${HAS_COLORS}u)));
  var out = Surface(axes * heapVec3(at) + origin, vec3f(0.0), vec2f(0.0), linearColor(color));
  if (has(features, ${HAS_NORMALS}u)) {
    // Cofactors carry normals through uneven and zero scales.
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    let normal = cofactors * unfoldNormal(heap[at + 3u]);
    out.normal = normal * (inverseSqrt(max(dot(normal, normal), 1e-37)) * select(1.0, -1.0, has(features, ${INSIDE_OUT}u)));
  }
  if (has(features, ${HAS_UVS}u)) { out.uv = heapVec2(at + 3u + normalWords); }
  if (has(features, ${HAS_COLORS}u)) { out.color *= linearColor(unpack4x8unorm(heap[at + 3u + normalWords + uvWords])); }
  return out;
}

fn rowVertex(row: u32, vertex: u32, features: u32) -> Surface {
  return meshVertex(rows[row].data, vertex, features, rowAxes(row), rowOrigin(row), rowColor(row));
}
`;

/** Needs `surfaceVertexWgsl` and the lighting's `wgsl`. */
export const surfaceFragmentWgsl = (roughness: number): string => /* wgsl */ `
${MATERIAL.wgsl}
@group(0) @binding(2) var<storage> materials: array<Material>;

// Premultiplied sRGB.
fn surfaceColor(surface: Surface, materialIndex: u32, features: u32, front: bool) -> vec4f {
  var material: Material;
  material.roughness = ${roughness};
  if (has(features, ${HAS_MATERIAL}u)) { material = materials[materialIndex]; }
  var color = surface.color;
  if (has(features, ${HAS_MAP}u)) {
    let texel = textureSample(sheet, repeating, surface.uv * material.repeat, material.layer);
    color *= linearColor(vec4f(texel.rgb / max(texel.a, 1e-4), texel.a));
  }
  var light = color.rgb;
  if (!has(features, ${UNLIT}u)) {
    var normal = select(-surface.normal, surface.normal, front);
    if (!has(features, ${HAS_NORMALS}u)) {
      normal = cross(normalize(dpdx(surface.position)), normalize(dpdy(surface.position)));
      normal = faceForward(normal, -towardEye(surface.position), normal);
    }
    light = shade(surface.position, normalize(normal), color.rgb, material.roughness, material.metalness);
  }
  return premultiplied(vec4f(toSrgb(saturate(light + material.emissive)), color.a));
}
`;
