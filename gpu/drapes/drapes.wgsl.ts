// A terrain's triangles again, whose pixels find their place on the map, and walk down a quadtree to the finest image there.
import { struct } from '../struct.js';
import { surfaceVertexWgsl } from '../surfaces/surface.wgsl.js';

/** Stand for a layer: a node has no image, or has one that another draw binds. */
export const [NO_IMAGE, OTHER_ARRAY] = [-1, -2];

/** Places on the map are measured from a point near what is seen in most detail, which keeps their digits. */
export const DRAPE = struct('Drape', {
  /** From a position, and 1, to the site's x and z about that point. */
  toX: 'vec4f',
  toZ: 'vec4f',
  /** Web Mercator's u and v, as a quadratic in those: the factors of x and z, then of x², xz and z². */
  slopes: 'vec4f',
  bendsU: 'vec3f',
  row: 'u32',
  bendsV: 'vec3f',
  /** In pixels: how far the picture's own triangles may be from these. */
  slack: 'f32',
});

export const NODE = struct('Node', {
  /** By quarter, row by row; 0 for none. */
  children: 'vec4u',
  /** Where its quarters meet. */
  split: 'vec2f',
  corner: 'vec2f',
  perSide: 'f32',
  layer: 'f32',
});

export const drapeWgsl = /* wgsl */ `
${surfaceVertexWgsl}
${DRAPE.wgsl}
${NODE.wgsl}
struct Tree { drape: Drape, nodes: array<Node> }

struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) @interpolate(flat) terrain: u32 }

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) terrain: u32) -> Varyings {
  let position = rowVertex(terrain, index, rows[terrain].extra).position;
  let nearer = position + towardEye(position) * worldPerPixel(position) * tree.drape.slack;
  return Varyings(toClip(nearer), position, terrain);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  let drape = tree.drape;
  let site = vec4f(in.position, 1.0) * mat2x4f(drape.toX, drape.toZ);
  let place = site * mat2x2f(drape.slopes.xy, drape.slopes.zw) + (site.xxy * site.xyy) * mat2x3f(drape.bendsU, drape.bendsV);
  let perPixel = mat2x2f(dpdx(place), dpdy(place));

  var finest = 0u;
  var node = 0u;
  loop {
    if (tree.nodes[node].layer != ${NO_IMAGE}.0) { finest = node; }
    let beyond = vec2u(place >= tree.nodes[node].split);
    node = tree.nodes[node].children[beyond.x + 2u * beyond.y];
    continuing { break if node == 0u; }
  }
  let image = tree.nodes[finest];
  if (image.layer < 0.0 || isClipped(in.terrain, in.position) || isClipped(drape.row, in.position)) { discard; }
  var uv = (place - image.corner) * image.perSide;
  // The image of the whole world lies on both sides of the date line.
  if (finest == 0u) { uv.x = fract(uv.x); }
  let texel = textureSampleGrad(images, clamping, uv, u32(image.layer), perPixel[0] * image.perSide, perPixel[1] * image.perSide);
  return encoded(texel) * premultiplied(rowColor(drape.row));
}
`;
