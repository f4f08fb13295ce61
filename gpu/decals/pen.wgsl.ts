// What every stroke of a decal is drawn with.

export const penWgsl = /* wgsl */ `
// Its space is the target's pixels if its width is in pixels, and otherwise the drawing's.
struct Pen {
  // From a step of a pixel to a step in its space.
  perPixel: mat2x2f,
  radius: f32,
  head: f32,
  // The drawing's units in one of the dashes', and in a tile.
  dashUnit: f32,
  tileUnit: f32,
}
var<private> pen: Pen;

// Where the image is read, how that changes over a pixel, and how good a claim this place has.
struct Texel { uv: vec2f, perPixel: mat2x2f, score: f32 }
var<private> texel: Texel;

fn unit(v: vec2f) -> vec2f { return select(vec2f(1.0, 0.0), v * inverseSqrt(dot(v, v)), dot(v, v) > 1e-30); }
fn pixelAlong(direction: vec2f) -> f32 { return length(direction * pen.perPixel); }

// The share of the pixel within the pen's radius, at a distance from the middle along a normal.
fn band(distance: f32, normal: vec2f) -> f32 {
  let sides = saturate(0.5 + vec2f(pen.radius - distance, -pen.radius - distance) / pixelAlong(normal));
  return sides.x - sides.y;
}
`;

/** Stands in for `shapedStrokeWgsl`, in a shader that never calls it. */
export const unshapedWgsl = /* wgsl */ `
fn dashesMeet(total: f32) -> bool { return false; }
fn joinCoverage(corner: vec2f, before: vec2f, after: vec2f) -> f32 { return 0.0; }
fn segmentCoverage(start: vec2f, end: vec2f, before: vec2f, span: vec2f, total: f32, closed: bool, meets: bool, first: bool, last: bool) -> f32 { return 0.0; }
`;
