// What three.js's own materials need beside: our colours, lights that fade as ours do, and colormaps.
import { STEP_MARGIN } from '../../src/data/colormap.js';
import { MAX_LEVELS } from '../../src/data/contours.js';
import { MAX_OFFSET } from '../../src/data/values.js';
import { commonGlsl, finishGlsl, toneGlsl } from './common.glsl.js';
import { ShaderChunk } from './three.js';

export const MAX_LIGHTS = 16;

const valuesGlsl = /* glsl */ `
varying float vValue;
uniform sampler2D palette;
// The values' origin, the pivot less that, and the slopes of a \`Scale\`. The palette ends with the colour of NaN.
uniform vec4 scale;
uniform bool isLog, isCategorical;
// As from \`contourWords\`.
uniform float levels[${MAX_LEVELS + 3}];

vec4 mappedColor() {
  float count = float(textureSize(palette, 0).x - 1);
  float share = (scale.x + vValue) / (scale.x + scale.y);
  float away = isLog ? log2(max(share, 1e-37)) : vValue - scale.y;
  float step = min(saturate(0.5 + away * (away < 0.0 ? scale.z : scale.w)) * count + ${STEP_MARGIN}, count - 1.0);
  bool isUnknown = abs(vValue) > ${MAX_OFFSET * 10} || isLog && share < 0.0;
  return texelFetch(palette, ivec2(isUnknown ? count : isCategorical ? mod(floor(away + 0.5) + 0.5, count) : step, 0), 0);
}

vec3 contoured(vec3 color) {
  float slope = length(vec2(dFdx(vValue), dFdy(vValue))), interval = levels[1];
  float away = interval > 0.0 ? abs(fract((vValue - levels[2]) / interval + 0.5) - 0.5) * interval : 1e37;
  for (int level = 0; level < int(levels[0]); level++) away = min(away, abs(vValue - levels[level + 3]));
  float cover = slope > abs(vValue) * 1e-6 ? saturate(0.625 * ratio + 0.5 - away / slope) : 0.0;
  if (interval > 0.0) cover *= smoothstep(1.5, 4.0, interval / max(slope * ratio, 1e-30));
  return dot(color, vec3(0.3, 0.59, 0.11)) < 0.22 ? mix(color, vec3(1), cover * 0.5) : color * (1.0 - cover * 0.7);
}
`;

/** By the name of a chunk of three.js: what takes its place. `$&` is the chunk itself. */
const VERTEX = {
  common: `$&\n${commonGlsl}attribute float value; varying float vValue; varying vec3 vAt; uniform int outlinedCopy;`,
  // An instance's colour is its 24 bits, its alpha, and its row's opacity.
  color_vertex: /* glsl */ `
    vColor = vec4(toLinear(unpackRgb(instanceColor.x)), instanceColor.y);
    #ifdef USE_COLOR_ALPHA
      vColor *= vec4(toLinear(color.rgb), color.a);
    #endif`,
  // Cofactors carry normals through a shear.
  defaultnormal_vertex: /* glsl */ `
    mat3 axes = mat3(instanceMatrix);
    vec3 transformedNormal = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * objectNormal;
    transformedNormal = normalMatrix * (transformedNormal / max(max3(abs(transformedNormal)), 1e-37));
    #ifdef FLIP_SIDED
      transformedNormal = -transformedNormal;
    #endif`,
  // A mirrored copy's normals point inward. Its facing turns them out for lighting, and this for a shadow's offset.
  shadowmap_vertex: 'transformedNormal *= sign(determinant(axes));\n$&',
  fog_vertex: /* glsl */ `
    vValue = value;
    vAt = mvPosition.xyz;
    #ifdef OVERLAY
      gl_Position.z = 0.0;
    #endif
    if (isMask && outlinedCopy >= 0 && outlinedCopy != gl_InstanceID) gl_Position = NOWHERE;`,
};

const FRAGMENT = {
  common: /* glsl */ `$&
    ${commonGlsl}${finishGlsl}${toneGlsl}${valuesGlsl}
    varying vec3 vAt;
    uniform vec4 outline;
    uniform vec2 flow;`,
  color_fragment: /* glsl */ `$&
    #ifdef COLORMAPPED
      vec4 mapped = mappedColor();
      diffuseColor *= vec4(toLinear(mapped.rgb), mapped.a);
    #endif
    #ifdef CONTOURED
      diffuseColor.rgb = toLinear(contoured(toSrgb(diffuseColor.rgb)));
    #endif
    #ifdef FLOWS
      float band = pow(saturate(fract((vUv.x - flow.y) * flow.x) * 1.6 - 0.6), 2.0);
      vec3 contrast = dot(diffuseColor.rgb, vec3(0.21, 0.72, 0.07)) > 0.55 ? diffuseColor.rgb * 0.1 : vec3(1);
      diffuseColor.rgb = mix(diffuseColor.rgb, contrast, mix(band, 0.2, saturate(fwidth(vUv.x) * 3.0 - 0.5)) * 0.7);
    #endif`,
  // A light's \`decay\` is its place in \`fades\`, which has its attenuation, and its falloff or -1 for glTF's way.
  lights_pars_begin: /* glsl */ `
    uniform vec4 fades[${MAX_LIGHTS}];
    uniform vec3 ambient, gradient, pole, key;
    float getDistanceAttenuation(float d, float range, float index) {
      vec4 fade = fades[int(index)];
      if (fade.w < 0.0) return pow2(saturate(1.0 - pow4(d / range))) / max(d * d, 0.01);
      return step(d, range) / dot(fade.xyz, vec3(1, d, d * d));
    }
    float cone(float outer, float inner, float cosine, float index) {
      float share = saturate((cosine - outer) / max(inner - outer, 1e-6)), falloff = fades[int(index)].w;
      return falloff < 0.0 || share == 0.0 ? smoothstep(0.0, 1.0, share) : pow(share, falloff);
    }
    // The studio as a mirror shows it: a floor, a ceiling, and two soft boxes.
    vec3 surroundings(vec3 way, float roughness) {
      float blur = 0.03 + roughness * roughness, up = dot(way, pole);
      float room = mix(0.3 - 0.2 * up, 0.7, smoothstep(-blur, blur, up + 0.25)) * (1.0 + 0.25 * way.z);
      room += dot(smoothstep(-blur, blur, way * mat2x3(normalize(key + 1e-9), 0.87, 0.3, 0.39) - vec2(0.96, 0.975)), vec2(0.3 / blur));
      float matt = ambient.x + dot(way, gradient) + saturate(dot(way, key));
      return key == vec3(0) ? ambient : vec3(mix(room, matt, smoothstep(0.3, 1.0, roughness)));
    }
    ${ShaderChunk.lights_pars_begin.replace('float getDistanceAttenuation', 'float unused').replace(/= getSpotAttenuation\((.*)\)/, '= cone($1, spotLight.decay)')}`,
  lights_fragment_maps: /* glsl */ `$&
    irradiance += PI * (ambient + dot(geometryNormal, gradient));
    radiance += surroundings(reflect(-geometryViewDir, geometryNormal), material.roughness);
    #ifdef USE_CLEARCOAT
      clearcoatRadiance += surroundings(reflect(-geometryViewDir, geometryClearcoatNormal), material.clearcoatRoughness);
    #endif`,
  dithering_fragment: /* glsl */ `
    #ifdef GLASS
      // It hides more at its rim, and where it gleams.
      diffuseColor.a = mix(diffuseColor.a, 1.0, saturate(pow2(1.0 - abs(dot(normal, geometryViewDir))) + totalSpecular.g * 2.0));
    #endif
    #ifdef STANDARD
      outgoingLight = toneMapped(outgoingLight);
    #else
      outgoingLight = saturate(outgoingLight + glow);
    #endif
    #ifdef SOLID
      diffuseColor.a = 1.0;
    #endif
    gl_FragColor = finish(premultiplied(vec4(toSrgb(outgoingLight), diffuseColor.a)), vAt, outline);`,
  clipping_planes_pars_fragment: '$&\nuniform vec3 glow;',
};

const patched = (code: string, chunks: Record<string, string>): string =>
  Object.entries(chunks).reduce((text, [name, chunk]) => text.replace(`#include <${name}>`, chunk), code);

export function patch(shader: { vertexShader: string; fragmentShader: string }): void {
  shader.vertexShader = patched(shader.vertexShader, VERTEX);
  shader.fragmentShader = patched(shader.fragmentShader, FRAGMENT);
}
