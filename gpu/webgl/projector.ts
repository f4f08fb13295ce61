// Projects a texture along its Y onto whatever has been drawn, by the depth of each pixel.
import { type View, worldPerPixel } from '../../src/camera/view.js';
import { centreOf } from '../../src/math/boxes.js';
import type { Bounds, Vec4 } from '../../src/math/types.js';
import { distance, scale, subtract } from '../../src/math/vectors.js';
import { transform } from '../../src/math/affine.js';
import { cubeGlsl } from './common.glsl.js';
import { type Drawn, setUniforms, type Stage } from './stage.js';
import * as three from './three.js';

const shared = 'uniform vec3 reach; flat varying mat4 toOwn; flat varying vec3 axis;';

// The far sides of its box, which the far plane must not cut.
const vertex = /* glsl */ `
${shared}
${cubeGlsl}
uniform float margin;

void main() {
  vec3 scale = vec3(length(modelViewMatrix[0].xyz), length(modelViewMatrix[1].xyz), length(modelViewMatrix[2].xyz));
  gl_Position = projectionMatrix * modelViewMatrix * vec4(cubeSide(gl_VertexID) * (reach + margin / scale), 1);
  gl_Position.z = isOrthographic ? 0.0 : gl_Position.w * 0.5 + projectionMatrix[3][2];
  toOwn = inverse(modelViewMatrix);
  axis = normalize(modelViewMatrix[1].xyz);
}`;

const fragment = /* glsl */ `
${shared}
uniform highp sampler2D depths;
uniform sampler2D picture;
// The picture's left and top, then its width and height.
uniform vec4 sheet;
uniform float opacity, leastFacing;
uniform bool isAdditive, isLinear;

vec3 surfaceAt(ivec2 step) {
  ivec2 pixel = ivec2(gl_FragCoord.xy) + step;
  return positionAt(vec2(pixel) + 0.5, texelFetch(depths, clamp(pixel, ivec2(0), ivec2(targetSize) - 1), 0).r);
}

// Toward whichever neighbour is likelier to be on the same surface.
vec3 stepAlong(ivec2 way, vec3 at) {
  vec3 ahead = surfaceAt(way) - at, behind = at - surfaceAt(-way);
  return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main() {
  float depth = texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
  vec3 at = surfaceAt(ivec2(0)), own = (toOwn * vec4(at, 1)).xyz;
  float noise = distance(at, positionAt(gl_FragCoord.xy, depth - 2e-7)), pixel = worldPerPixel(at) / ratio;
  if (depth == 1.0 || any(greaterThan(abs(own), reach + vec3(0, (pixel + noise) * length(mat3(toOwn) * axis), 0))) || isCut(at)) discard;
  vec3 right = stepAlong(ivec2(1, 0), at), up = stepAlong(ivec2(0, 1), at);
  // Depth comes in steps, so a wall must fail by more than those can tilt it.
  if (dot(normalize(cross(right, up)), axis) < leastFacing + (leastFacing > 0.0 ? min(noise / pixel, 0.5) : 0.0)) discard;
  vec4 color = textureGrad(picture, (own.xz - sheet.xy) / sheet.zw, (mat3(toOwn) * right).xz / sheet.zw * 0.7, (mat3(toOwn) * up).xz / sheet.zw * 0.7);
  if (isLinear) color = premultiplied(vec4(toSrgb(color.rgb), color.a));
  gl_FragColor = finish(color * opacity, at, outline);
  if (isAdditive && !isMask) gl_FragColor.a = 0.0;
}`;

export function createProjector(stage: Stage, uniforms: Record<string, unknown>, multiplies: boolean): Drawn {
  const state = {
    depthTest: false,
    side: three.BackSide,
    ...(multiplies && { blendSrc: three.DstColorFactor, blendSrcAlpha: three.OneFactor }),
  };
  const material = stage.shader(vertex, fragment, { picture: null, isAdditive: false, isLinear: false, ...uniforms }, state);
  return stage.add(new three.Mesh(stage.vertices(36), material), 0);
}

/** It paints within `bounds`, in the space that `toWorld` leads out of, with its picture over `sides`. */
export function aim(stage: Stage, projector: Drawn, view: View, toWorld: Float64Array, bounds: Bounds, sides: Vec4): void {
  const centre = centreOf(bounds);
  const farthest =
    distance(transform(toWorld, 0, centre), view.eye) +
    distance(transform(toWorld, 0, bounds.min), transform(toWorld, 0, bounds.max));
  stage.place(projector, toWorld, centre);
  setUniforms(projector.material, {
    reach: scale(subtract(bounds.max, bounds.min), 0.5),
    margin: worldPerPixel(view, farthest) * 2,
    sheet: [sides[0] - centre[0], sides[1] - centre[2], sides[2] - sides[0], sides[3] - sides[1]],
  });
}
