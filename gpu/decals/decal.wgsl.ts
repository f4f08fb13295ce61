// Each decal is a rectangle on screen round its projector. Its pixels find their surface, and ask the drawing what lies there.
import { GHOST } from '../../src/scene/store.js';
import { memoize } from '../memoize.js';
import { quadSilhouetteWgsl } from '../outlines/silhouette.js';
import { coverageWgsl } from './coverage.wgsl.js';
import { bitOf, COMPILED, FAR, has, HEADER, HEADER_FIELDS } from './header.js';
import { unshapedWgsl } from './pen.wgsl.js';
import { receiverWgsl } from './receiver.wgsl.js';

/** The list of rows starts with the scene's box: its centre from the eye, and half its size. */
export const SCENE_WORDS = 8;

const parts = [...Array(HEADER.words / 4).keys()];

/** Builds a `Decal` from the cells of its header. */
const headerFrom = (part: (index: number) => string): string =>
  `Decal(${Object.entries(HEADER_FIELDS).map(([field, type]) => {
    const at = HEADER.at[field as keyof typeof HEADER_FIELDS];
    return `bitcast<${type}>(${part(at >> 2)}${type === 'vec4f' ? '' : `[${at & 3}]`})`;
  })})`;

/** Needs `list` and `depthTexture`, and for a heat map `fieldWgsl`. Without `shapedWgsl`, every stroke is solid and round. */
const paintingWgsl = (features: number, samples: number, shapedWgsl: string): string => /* wgsl */ `
${HEADER.wgsl}
struct List { centre: vec3f, @align(16) half: vec3f, @align(16) rows: array<u32> }
// The heap, four words at a time. No entry point may also use \`heap\`.
@group(1) @binding(0) var<storage> cells: array<vec4u>;
fn word(at: u32) -> u32 { return cells[at >> 2u][at & 3u]; }
var<private> decal: Decal;

fn has(feature: u32) -> bool { return (feature & ${((features | ~COMPILED) & ~(shapedWgsl ? 0 : bitOf('shaped'))) >>> 0}u) != 0u && (decal.features & feature) != 0u; }
${receiverWgsl(samples)}
${coverageWgsl}
${shapedWgsl || unshapedWgsl}

struct Varyings {
  @builtin(position) clip: vec4f,
  // The rows of the inverse of its axes, with its pivot from the eye in their last parts.
  @location(0) @interpolate(flat) toX: vec4f,
  @location(1) @interpolate(flat) toY: vec4f,
  @location(2) @interpolate(flat) toZ: vec4f,
  // The way it faces, and the world length of one of the drawing's units.
  @location(3) @interpolate(flat) axis: vec4f,
  @location(4) @interpolate(flat) row: u32,
  ${parts.map((part) => `@location(${part + 5}) @interpolate(flat) header${part}: vec4u,`).join('')}
}

fn cornerOf(row: u32, index: u32) -> Varyings {
  let at = rows[row].data;
  decal = ${headerFrom((part) => `cells[at + ${part}u]`)};
  let axes = rowAxes(row);
  let origin = rowOrigin(row);
  let volume = determinant(axes);
  let inverse = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * (1.0 / volume);

  // Nothing outside the scene's box can be painted, which also gives an unlimited projector its ends.
  let centre = (list.centre - origin) * inverse;
  let rounding = 1e-5 * (length(list.half) + length(origin));
  let half = (list.half + rounding) * mat3x3f(abs(inverse[0]), abs(inverse[1]), abs(inverse[2]));
  let span = bitcast<vec2f>(vec2u(rows[row].material, rows[row].extra)) + vec2f(-rounding, rounding) * length(inverse[1]);
  let low = max(vec3f(decal.box.x, max(span.x, -decal.halfDepth), decal.box.y), centre - half);
  let high = min(vec3f(decal.box.z, min(span.y, decal.halfDepth), decal.box.w), centre + half);
  let base = toClip(origin + axes * low);
  var edges: mat3x4f;
  for (var axis = 0u; axis < 3u; axis++) { edges[axis] = frame.clipFromEye * vec4f(axes[axis] * (high[axis] - low[axis]), 0.0); }

  // The rectangle holds the corners beyond the near plane, and the points where edges cross that plane.
  var least = vec2f(${FAR});
  var most = vec2f(-${FAR});
  for (var number = 0u; number < 8u; number++) {
    let sides = vec3f((vec3u(number) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    let corner = base + edges * sides;
    if (corner.z > corner.w) { continue; }
    for (var axis = 0u; axis < 3u; axis++) {
      let edge = edges[axis] * (1.0 - 2.0 * sides[axis]);
      var end = corner + edge;
      if (end.z > end.w) {
        end = corner + edge * ((corner.w - corner.z) / (edge.z - edge.w));
        end.w = select(frame.near, 1.0, frame.orthographic != 0u);
      }
      least = min(least, min(corner.xy / corner.w, end.xy / end.w));
      most = max(most, max(corner.xy / corner.w, end.xy / end.w));
    }
  }
  let padding = (decal.padding * frame.ratio + 1.0) * 2.0 / frame.size;
  let far = (vec2u(index) & vec2u(1u, 2u)) != vec2u(0u);
  let place = vec4f(clamp(select(least - padding, most + padding, far), vec2f(-1.0), vec2f(1.0)), 0.0, 1.0);
  return Varyings(
    select(NOWHERE, place, volume != 0.0 && all(low <= high) && least.x <= most.x),
    vec4f(inverse[0], origin.x), vec4f(inverse[1], origin.y), vec4f(inverse[2], origin.z),
    vec4f(normalize(axes[1]), sqrt(length(cross(axes[0], axes[2])))),
    row,
    ${parts.map((part) => `cells[at + ${part}u]`)}
  );
}

// What the image and the stipple multiply the colour by.
fn decorationAt(pixel: vec2f) -> vec4f {
  var out = vec4f(1.0);
  if (${has('image')}) {
    var uv = texel.uv;
    let edge = 0.5 / f32(textureDimensions(images).y);
    if (${has('onStroke')}) { uv.y = clamp(uv.y, edge, 1.0 - edge); }
    if (${has('repeat')} || (${has('onStroke')} && decal.flow != 0.0)) {
      out *= encoded(textureSampleGrad(images, repeating, uv, decal.layer, texel.perPixel[0], texel.perPixel[1]));
    } else {
      out *= encoded(textureSampleGrad(images, clamping, uv, decal.layer, texel.perPixel[0], texel.perPixel[1]));
    }
  }
  if (${has('stipple')}) {
    let bit = vec2u(pixel / frame.ratio) % 32u;
    out *= f32((word(decal.patternAt + bit.y) >> (31u - bit.x)) & 1u);
  }
  return out;
}

// Premultiplied.
fn paintOn(receiver: Receiver, ray: mat2x3f, sample: u32, in: Varyings) -> vec4f {
  var facingBias = select(receiver.facingBias, receiver.facingBiasBehind, dot(normalize(ray[1]), in.axis.xyz) > 0.25);
  if (decal.leastFacing <= 0.0) { facingBias = min(receiver.facingBias, 0.0); }
  if (dot(normalOf(receiver, receiver.slope.xy), in.axis.xyz) < decal.leastFacing - CLEAR_CUT + facingBias) { return vec4f(0.0); }
  if (isClipped(in.row, receiver.position)) { return vec4f(0.0); }
  let inverse = mat3x3f(in.toX.xyz, in.toY.xyz, in.toZ.xyz);
  let origin = vec3f(in.toX.w, in.toY.w, in.toZ.w);
  let at = (receiver.position - origin) * inverse;
  let right = receiver.steps[0] * inverse;
  let down = receiver.steps[1] * inverse;

  let cssPixel = worldPerPixel(receiver.position);
  // A surface that lies exactly on the projector's end is inside it.
  let depth = decal.halfDepth + 0.1 * cssPixel * length(in.toY.xyz);
  let inside = vec3f(min(at.xz - decal.clip.xy, decal.clip.zw - at.xz), depth - abs(at.y)).xzy;
  let kept = saturate(0.5 + inside / max(sqrt(right * right + down * down), vec3f(1e-12)));
  if (kept.x * kept.y * kept.z == 0.0) { return vec4f(0.0); }

  // On a wall along the projection both steps may lie on one line. A little of their cofactors keeps them apart.
  var perPixel = mat2x2f(right.xz, down.xz);
  perPixel += mat2x2f(down.z, -down.x, -right.z, right.x) * select(-1e-4, 1e-4, determinant(perPixel) >= 0.0);
  // Patterns in pixels are laid out at the pivot's scale, and doubled or halved to stay near their size elsewhere.
  let reference = worldPerPixel(frame.forward * max(dot(origin, frame.forward), max(length(origin) / 2.0, frame.near)));
  let patternPixel = reference * exp2(round(log2(cssPixel / reference))) / in.axis.w;
  let coverage = coverageAt(at.xz, perPixel, receiver.tilt, cssPixel / in.axis.w, patternPixel);

  var fill = premultiplied(unpack4x8unorm(decal.fill)) * coverage.x;
  var stroke = premultiplied(unpack4x8unorm(decal.stroke)) * coverage.y;
  if ((${has('image')} || ${has('stipple')}) && any(coverage > vec2f(0.0))) {
    if (!${has('uvs')} && !${has('onStroke')}) {
      let size = decal.tile.zw * pen.tileUnit;
      texel = Texel((at.xz - decal.tile.xy) / size, mat2x2f(right.xz / size, down.xz / size), 0.0);
    }
    let decoration = decorationAt(in.clip.xy);
    if (${has('onStroke')}) { stroke *= decoration; } else { fill *= decoration; }
  }
  ${features & bitOf('field') ? `if (${has('field')} && coverage.x > 0.0) { fill *= fieldColor(in.row, at.xz, perPixel); }` : ''}
  if (stroke.a + fill.a <= 1e-3) { return vec4f(0.0); }
  let share = shareFacing(receiver, vec2i(in.clip.xy), sample, in.axis.xyz, decal.leastFacing, facingBias);
  return (stroke + fill * (1.0 - stroke.a)) * (kept.x * kept.y * kept.z * share);
}

struct Painted { @location(0) color: vec4f, @builtin(sample_mask) samples: u32 }

fn paintPixel(in: Varyings) -> Painted {
  let pixel = vec2i(in.clip.xy);
  let depths = sampleDepths(pixel);
  var pending = depths > vec4f(0.0);
  let ray = viewRay(in.clip.xy);

  // Most pixels of the rectangle are far from the drawing, and leave before their neighbours are read.
  let range = vec2f(distanceOfDepth(maxOf(depths)), distanceOfDepth(-maxOf(-select(vec4f(1.0), depths, pending))));
  let toPlane = mat2x3f(in.toX.xyz, in.toZ.xyz);
  let start = (ray[0] - vec3f(in.toX.w, in.toY.w, in.toZ.w)) * toPlane;
  let near = start + ray[1] * toPlane * range.x;
  let far = start + ray[1] * toPlane * range.y;
  let slant = max(abs(dot(normalize(ray[1]), in.axis.xyz)), 1e-3);
  let stretch = 1.0 + sqrt(max(1.0 - slant * slant, 0.0)) * max(6.0, 2.0 / slant);
  let reach = (decal.padding * frame.ratio + 1.0) * stretch * abs(pixelSpan(range.y).y);
  let margin = reach * vec2f(length(in.toX.xyz), length(in.toZ.xyz));
  pending &= vec4(all(max(near, far) >= decal.box.xy - margin) && all(min(near, far) <= decal.box.zw + margin));

  // At an edge the samples lie on different surfaces. Each is painted by itself, and only the samples that got paint are written.
  var sum = vec4f(0.0);
  var painted = vec4u(0u);
  if (!any(pending)) { return Painted(); }
  loop {
    let sample = select(select(select(3u, 2u, pending.z), 1u, pending.y), 0u, pending.x);
    let radius = select(0.0, decal.radius * frame.ratio, ${has('stroke')} && ${has('pixelWidth')});
    let receiver = receiverAt(pixel, ray, depths, sample, radius);
    let samples = vec4u(receiver.samples & pending);
    pending &= !receiver.samples;
    let color = paintOn(receiver, ray, sample, in);
    if (color.a > 1e-3) {
      sum += color * f32(dot(samples, vec4u(1u)));
      painted |= samples;
    }
    continuing { break if !any(pending); }
  }
  return Painted(sum / f32(max(dot(painted, vec4u(1u)), 1u)), dot(painted, vec4u(1u, 2u, 4u, 8u)));
}
`;

const passedHeader = headerFrom((part) => `in.header${part}`);

export const decalWgsl = memoize(
  (features: number, samples: number, shapedWgsl: string, fieldWgsl: string) => /* wgsl */ `
${paintingWgsl(features, samples, shapedWgsl)}
${fieldWgsl}

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Varyings { return cornerOf(list.rows[index >> 2u], index); }

@fragment fn fragment(in: Varyings) -> Painted {
  decal = ${passedHeader};
  let painted = paintPixel(in);
  let color = select(painted.color, premultiplied(vec4f(vec3f(0.5), painted.color.a)), (rows[in.row].flags & ${GHOST}u) != 0u);
  return Painted(color * vec4f(1.0, 1.0, 1.0, f32(!${has('add')})) * rows[in.row].opacity, painted.samples);
}
`,
);

/** An outline goes round all that it paints, however faintly, and not round the bits of its stipple. */
export const decalSilhouetteWgsl = (features: number, samples: number, shapedWgsl: string): string => /* wgsl */ `
${paintingWgsl(features & ~(bitOf('stipple') | bitOf('field')), samples, shapedWgsl)}
${quadSilhouetteWgsl}

fn silhouetteCorner(row: u32, quad: u32, corner: u32) -> Varyings { return cornerOf(row, corner); }

fn silhouetteCoverage(in: Varyings) -> f32 {
  decal = ${passedHeader};
  decal.fill = select(0u, ~0u, decal.fill != 0u);
  decal.stroke = select(0u, ~0u, decal.stroke != 0u);
  let painted = paintPixel(in);
  return painted.color.a * f32(countOneBits(painted.samples)) * ${1.5 / samples};
}
`;
