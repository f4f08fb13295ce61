import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import { CLOSED, DOUBLE_SIDED, HAS_TANGENTS, HAS_UVS2, INSIDE_OUT, surfaceVertexWgsl } from './surface.wgsl.js';

/** A double-sided mesh, or a solid that is cut, is gone through twice: back faces first. */
export const TWICE = DOUBLE_SIDED | CLOSED;

export const quadsOf = (triangles: number, features: number): number => triangles * (features & TWICE ? 2 : 1);

/** Each quad is one triangle. */
const cornersWgsl = /* wgsl */ `
fn surfaceQuads(row: u32) -> u32 { return (meshIndexCount(rows[row].data) / 3u) << u32(has(rows[row].extra, ${TWICE}u)); }

fn keptFeatures(features: u32) -> u32 { return features & ~select(0u, ${HAS_TANGENTS}u, has(features, ${HAS_UVS2}u)); }

fn surfaceCorner(row: u32, quad: u32, corner: u32, features: u32, axes: mat3x3f, origin: vec3f, color: vec4f) -> Varyings {
  let mesh = rows[row].data;
  let count = meshIndexCount(mesh);
  let wantsFront = quad * 3u >= count || !has(features, ${TWICE}u);
  return surfaceVaryings(row, meshIndex(mesh, (quad * 3u) % count + min(corner, 2u)), wantsFront, features, axes, origin, color);
}

fn surfaceVaryings(row: u32, vertex: u32, wantsFront: bool, features: u32, axes: mat3x3f, origin: vec3f, color: vec4f) -> Varyings {
  let mesh = rows[row].data;
  let surface = meshVertex(mesh, vertex, features, axes, origin, color);
  var out: Varyings;
  out.clip = toClip(surface.position);
  out.smooth0 = vec4f(surface.position, surface.tangent.x);
  out.smooth1 = vec4f(surface.normal, surface.tangent.y);
  out.smooth2 = surface.color;
  // The rest of a tangent takes the place of a second uv. A mesh that has both has its tangents derived.
  let kept = keptFeatures(features);
  out.smooth3 = vec4f(surface.uv.xy, select(surface.uv.zw, surface.tangent.zw, has(kept, ${HAS_TANGENTS}u)));
  // The sign is the side. The root of the scale fits in 16 bits.
  let side = max(sqrt(meshScale), 1e-4) * select(-1.0, 1.0, wantsFront);
  out.flat0 = vec4u(kept, rows[row].material, pack2x16float(vec2f(side, color.a)), row);
  return out;
}

// Whether the line of sight comes into the row's box where that is cut away. A cut that only touches the box opens nothing.
fn seenThroughCut(row: u32, position: vec3f) -> bool {
  let toward = towardEye(position);
  let steps = (rows[row].extent * 0.9999 - sign(toward) * (position - rowOrigin(row))) / max(abs(toward), vec3f(1e-9));
  let bounded = select(steps, vec3f(1e30), abs(toward) < vec3f(1e-6));
  return isClipped(row, position + toward * min(bounded.x, min(bounded.y, bounded.z)));
}

// Cuts are tested at the pixel's centre, so that faces agree where they meet. But on a sliver seen edge-on, that may be far
// from the triangle, and would leave a speck in the air.
fn cutPosition(centre: vec3f) -> vec3f {
  return mix(centre, centroid, saturate(1.0 - 2.0 * worldPerPixel(centroid) / max(distance(centre, centroid), 1e-30)));
}

fn isFront(in: Varyings, counterClockwise: bool) -> bool { return counterClockwise != (has(in.flat0.x, ${INSIDE_OUT}u) != (frame.mirrored != 0u)); }

fn shadeCorners(in: Varyings, counterClockwise: bool) -> vec4f {
  let front = isFront(in, counterClockwise);
  let sideAndOpacity = unpack2x16float(in.flat0.z);
  if (front != (sideAndOpacity.x > 0.0)) { return vec4f(0.0); }
  meshScale = sideAndOpacity.x * sideAndOpacity.x;
  let uv = select(in.smooth3.xyxy, in.smooth3, has(in.flat0.x, ${HAS_UVS2}u));
  let tangent = vec4f(in.smooth0.w, in.smooth1.w, in.smooth3.zw);
  // Pixels that are cut away are shaded too, since their neighbours take derivatives from them.
  let color = surfaceColor(Surface(in.smooth0.xyz, in.smooth1.xyz, uv, in.smooth2, tangent), in.flat0.y, in.flat0.x, front);
  let tested = cutPosition(in.smooth0.xyz);
  if (!front && has(in.flat0.x, ${CLOSED}u) && !seenThroughCut(in.flat0.w, tested)) { return vec4f(0.0); }
  return select(premultiplied(color) * (sideAndOpacity.y * glassAlpha), vec4f(), isClipped(in.flat0.w, tested));
}
`;

export const surfaceChunk: ShaderChunk = {
  name: 'surface',
  smooth: 4,
  flat: 1,
  lit: true,
  shared: [surfaceVertexWgsl, cornersWgsl],
  wgsl: /* wgsl */ `
fn surfaceVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  return surfaceCorner(row, quad, corner, rows[row].extra, rowAxes(row), rowOrigin(row), rowColor(row));
}

fn surfaceFragment(in: Varyings, counterClockwise: bool) -> vec4f { return shadeCorners(in, counterClockwise); }
`,
};
