// Lines and edges: each segment is a quad on the screen, whose pixels find their distance from the stroke.
import { ARROW_TRIM, ARROW_WIDTHS, MAX_DASHES, MIN_ARROW_PIXELS } from '../../src/lines/stroke.js';

/** What lies at an end of a segment. A segment that ends in a HEAD is only that arrowhead. */
export const [CAP, JOIN, ARROW, HEAD] = [0, 1, 2, 3];

const shared = /* glsl */ `
// In CSS pixels along the segment and across it.
varying vec2 at;
// Its length on the screen, and where its ink starts and ends.
flat varying vec3 span;
// Each of these has one number for each end: half widths and depths; distances along the line, and what lies there.
flat varying vec4 sizes, marks;
// The far ends of the segments before it and after it, as \`at\` measures.
flat varying vec4 beside;
flat varying vec3 start, end;
flat varying vec4 startColor, endColor;
`;

/**
 * A segment is four texels of `table`: its start and its end, each with a distance along the line. A line's then has two colours,
 * each with an alpha, and what lies at its ends. An edge's has the far corners of its two faces, the first with 1 if it is sharp.
 */
export const strokeVertex = /* glsl */ `
${shared}
uniform highp sampler2D table;
uniform vec4 color;
uniform vec2 halfWidth;
uniform bool onTop;
uniform int count;

vec4 field(int part) {
  int texel = (gl_VertexID / 6 * 4 + part + count * 4) % (count * 4), width = textureSize(table, 0).x;
  return texelFetch(table, ivec2(texel % width, texel / width), 0);
}

void main() {
  gl_Position = NOWHERE;
  vec4 first = field(0), second = field(1), third = field(2), fourth = field(3);
  mat4 toView = modelViewMatrix;
  #ifdef USE_INSTANCING
    toView *= instanceMatrix;
  #endif
  vec3 a = (toView * vec4(first.xyz, 1)).xyz, b = (toView * vec4(second.xyz, 1)).xyz;
  #ifdef USE_INSTANCING
    // A copy that is missing has no axes.
    if (a == b) return;
    vec3 side = cross(b - a, towardEye(a)) * mat3(toView);
    if (third.w == 0.0 && dot(side, third.xyz - first.xyz) * dot(side, fourth.xyz - first.xyz) <= 0.0) return;
    vec4 from = premultiplied(color * vec4(1, 1, 1, instanceColor.z)), to = from;
    vec2 ends = vec2(${JOIN});
    // A curved surface rises steeply from its silhouette.
    float lift = third.w == 0.0 ? 5.0 : 1.5;
  #else
    vec4 from = premultiplied(color * vec4(unpackRgb(third.x), third.y)), to = premultiplied(color * vec4(unpackRgb(third.z), third.w));
    vec2 ends = fourth.xy;
    float lift = 3.0;
  #endif

  // Only the part that is near the view is kept, so that its place in pixels stays small.
  vec4 clipA = projectionMatrix * vec4(a, 1), clipB = projectionMatrix * vec4(b, 1);
  vec2 kept = vec2(0, 1);
  for (int plane = 0; plane < 5; plane++) {
    vec2 inside = plane == 4 ? -vec2(a.z, b.z) - nearest
      : 3.0 * vec2(clipA.w, clipB.w) + float(plane % 2 * 2 - 1) * vec2(clipA[plane / 2], clipB[plane / 2]);
    if (inside.x < 0.0) kept.x = max(kept.x, inside.y < 0.0 ? 2.0 : inside.x / (inside.x - inside.y));
    else if (inside.y < 0.0) kept.y = min(kept.y, inside.x / (inside.x - inside.y));
  }
  if (!(kept.x < kept.y)) return;
  start = mix(a, b, kept.x);
  end = mix(a, b, kept.y);
  startColor = mix(from, to, kept.x);
  endColor = mix(from, to, kept.y);
  marks = vec4(mix(first.ww, second.ww, kept), ends);
  clipA = projectionMatrix * vec4(start, 1);
  clipB = projectionMatrix * vec4(end, 1);
  vec2 origin = clipA.xy / clipA.w * cssSize / 2.0, run = clipB.xy / clipB.w * cssSize / 2.0 - origin;
  float scale = max(length(toView[0].xyz), max(length(toView[1].xyz), length(toView[2].xyz)));
  sizes = vec4(halfWidth.x + halfWidth.y * scale / vec2(worldPerPixel(start), worldPerPixel(end)), clipA.w, clipB.w);

  float size = max(length(run), 1e-4);
  vec2 heads = max(sizes.xy * ${ARROW_WIDTHS * 2}.0, ${MIN_ARROW_PIXELS}.0);
  vec2 trims = heads * ${ARROW_TRIM} * vec2(equal(ends, vec2(${ARROW})));
  span = vec3(size, trims.x, size - trims.y);
  if (ends.y == ${HEAD}.0) {
    span.y = size - heads.y;
    sizes.xy = heads.yy / 2.0;
  }
  int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
  bool atEnd = corner > 1;
  float margin = max(sizes.x, sizes.y) + 1.0;
  at = vec2(atEnd ? span.z + margin : span.y - margin, float(corner % 2 * 2 - 1) * margin);
  vec2 way = size > 1e-4 ? run / size : vec2(1, 0);
  vec4 before = projectionMatrix * toView * vec4(field(-4).xyz, 1), after = projectionMatrix * toView * vec4(field(5).xyz, 1);
  mat2 toOwn = mat2(way.x, -way.y, way.y, way.x);
  beside.xy = toOwn * (before.w > 0.0 ? before.xy / before.w * cssSize / 2.0 - origin : -way);
  beside.zw = toOwn * (after.w > 0.0 ? after.xy / after.w * cssSize / 2.0 - origin : run + way);
  // It is drawn a little nearer, so that it shows whole on a surface that it lies on.
  vec3 point = atEnd ? end : start;
  vec4 nearer = projectionMatrix * vec4(point + towardEye(point) * worldPerPixel(point) * min(margin * lift, isOrthographic ? 1e9 : 0.1 / pixelSize), 1);
  vec2 pixel = origin + way * at.x + vec2(-way.y, way.x) * at.y;
  if (span.y < span.z) gl_Position = vec4(pixel / cssSize * 2.0, onTop ? -1.0 : max(nearer.z / nearer.w, -1.0), 1);
}
`;

export const strokeFragment = /* glsl */ `
${shared}
// Where each dash and each gap ends, in turn.
uniform float dashes[${MAX_DASHES * 2}], dashShift;
uniform int dashCount;
uniform bool inPixels, isRound, isSquare, isAdditive;
// The length of one tile of the picture, and how far it has flowed.
uniform vec2 tile;
uniform sampler2D picture;

// How far inside a gap a place is; negative inside a dash.
float intoGap(float along) {
  float place = mod(along + dashShift, dashes[dashCount - 1]), from = 0.0;
  for (int index = 0; index < dashCount; from = dashes[index++])
    if (place <= dashes[index]) return min(place - from, dashes[index] - place) * float(index % 2 * 2 - 1);
  return 0.0;
}

float distanceTo(vec2 from, vec2 to) {
  vec2 run = to - from;
  return distance(at, from + run * clamp(dot(at - from, run) / max(dot(run, run), 1e-12), 0.0, 1.0));
}

void main() {
  float share = clamp(at.x / span.x, 0.0, 1.0), depth = mix(sizes.w, sizes.z, share);
  float t = share * sizes.z / depth, halfSize = mix(sizes.x, sizes.y, share), least = 0.5 / ratio;
  float along = mix(marks.x, marks.y, inPixels ? share : t);
  float slope = abs(marks.y - marks.x) / span.x * (inPixels ? 1.0 : sizes.z * sizes.w / (depth * depth));
  float past = max(span.y - at.x, at.x - span.z), gap = dashCount > 0 ? intoGap(along) / max(slope, 1e-30) : -1e9;
  bool isJoined = (at.x * 2.0 < span.x ? marks.z : marks.w) == ${JOIN}.0;
  float radius = max(halfSize, least), away = length(vec2(max(past, 0.0) + max(gap, 0.0), at.y)) - radius;
  if (!isRound) {
    float beyond = max(isJoined ? -1e9 : past, gap) - (isSquare ? radius : 0.0);
    away = max(length(vec2(isJoined ? max(past, 0.0) : 0.0, at.y)) - radius, beyond);
  }
  if (marks.w == ${HEAD}.0) away = max(span.y - at.x, (abs(at.y) * 2.0 - (span.z - at.x)) * 0.447);
  float cover = clamp(0.5 - away * ratio, 0.0, 1.0) * min(halfSize / least, 1.0);
  vec4 ink = mix(startColor, endColor, t);
  #ifdef PICTURE
    vec4 texel = texture(picture, vec2((along - tile.y) / tile.x, marks.w == ${HEAD}.0 ? 0.5 : 0.5 - at.y / radius / 2.0));
    ink *= premultiplied(vec4(toSrgb(texel.rgb), texel.a));
  #endif
  vec3 position = mix(start, end, t);
  #ifdef EDGES
    // The soft rim of one edge's end must not keep the next edge from being drawn.
    if (past > 0.0 && cover < 1.0) discard;
  #else
    // Where segments meet, a pixel belongs to the nearer.
    float own = distanceTo(vec2(0), vec2(span.x, 0));
    if (marks.z == ${JOIN}.0 && distanceTo(vec2(0), beside.xy) < own - 1e-3) discard;
    if (marks.w == ${JOIN}.0 && distanceTo(vec2(span.x, 0), beside.zw) < own + 1e-3) discard;
  #endif
  if (cover < 0.1 || isCut(position)) discard;
  gl_FragColor = finish(ink * cover, position, outline);
  if (isAdditive && !isMask) gl_FragColor.a = 0.0;
}
`;
