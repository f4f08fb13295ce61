// What every shader of the fallback sees. Positions are in the camera's space, and colours leave as premultiplied sRGB.
import { ShaderChunk } from './three.js';

export const commonGlsl = /* glsl */ `
uniform vec2 cssSize, targetSize, fogRange;
uniform float ratio, pixelSize, nearest;
uniform vec4 background;
uniform mat4 unproject;
uniform bool isMask;

// The height of a CSS pixel at a position.
float worldPerPixel(vec3 at) { return pixelSize * (isOrthographic ? 1.0 : -at.z); }
vec3 towardEye(vec3 at) { return isOrthographic ? vec3(0, 0, 1) : normalize(-at); }
vec3 positionAt(vec2 pixel, float depth) {
  vec4 at = unproject * (vec4(pixel / targetSize, depth, 1) * 2.0 - 1.0);
  return at.xyz / at.w;
}
vec3 toLinear(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045))); }
vec3 toSrgb(vec3 c) { return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, c * 12.92, lessThan(c, vec3(0.0031308))); }
vec4 premultiplied(vec4 color) { return vec4(color.rgb * color.a, color.a); }
// A float holds a colour's 24 bits exactly.
vec3 unpackRgb(float bits) { return vec3(uvec3(bits) >> uvec3(0, 8, 16) & 255u) / 255.0; }
const vec4 NOWHERE = vec4(2, 2, 2, 1);
`;

/** The end of every fragment shader. The mask of outlines is the same things drawn again, in their outline's colour. */
export const finishGlsl = /* glsl */ `
vec4 finish(vec4 color, vec3 at, vec4 outline) {
  if (isMask) return outline * clamp(color.a * 8.0 - 0.4, 0.0, 1.0);
  float fog = ((isOrthographic ? -at.z : length(at)) - fogRange.x) / fogRange.y;
  return mix(color, background * color.a, clamp(fog, 0.0, 1.0));
}
`;

export const cutGlsl = /* glsl */ `
#if NUM_CLIPPING_PLANES > 0
  uniform vec4 clippingPlanes[NUM_CLIPPING_PLANES];
  bool isCut(vec3 at) {
    for (int plane = 0; plane < NUM_CLIPPING_PLANES; plane++) if (dot(vec4(at, 1), clippingPlanes[plane]) < 0.0) return true;
    return false;
  }
#else
  bool isCut(vec3 at) { return false; }
#endif
`;

export const toneGlsl = /* glsl */ `
${ShaderChunk.tonemapping_pars_fragment.replaceAll('toneMappingExposure', 'exposure')}
uniform bool isNeutral;
vec3 toneMapped(vec3 light) { return saturate(isNeutral ? NeutralToneMapping(light) : light * exposure); }
`;

/** A vertex shader whose one triangle covers the target. */
export const fullscreenGlsl = 'void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }';

/** For 36 vertices: the corners of the triangles of the cube from −1 to 1, facing out. */
export const cubeGlsl = /* glsl */ `
vec3 cubeSide(int vertex) {
  int face = vertex / 6, corner = int[](0, 1, 2, 2, 1, 3)[vertex % 6];
  float side = float(face % 2 * 2 - 1);
  vec3 at = vec3(float(corner % 2 * 2 - 1) * side, corner / 2 * 2 - 1, side);
  return face < 2 ? at : face < 4 ? at.zxy : at.yzx;
}
`;
