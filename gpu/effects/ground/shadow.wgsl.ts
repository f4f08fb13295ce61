// A contact shadow. What is low casts a sharp one and what is high a wide one, so each of four bands of height gets its own blur.
import { fullscreenWgsl } from '../../common.wgsl.js';
import { struct } from '../../struct.js';
import { planeWgsl } from './plane.wgsl.js';

export const SIDE = 512;
/** For each band, the mip level that blurs it. */
export const BAND_LEVELS = [1, 3, 4, 5];
/** The clip planes that the content is seen between from below, as shares of its height over the ground. */
export const DEPTHS = { under: -0.011, over: 0.002, far: 1.01 };

export const GROUND = struct('Ground', {
  plane: 'vec4f',
  /** From a position to the map's uv. */
  toU: 'vec4f',
  toV: 'vec4f',
  /** The content's height, in texels. */
  height: 'f32',
  /** 1 if the content has a floor of its own, and otherwise -1. */
  bias: 'f32',
});

const bandsWgsl = /* wgsl */ `
${GROUND.wgsl}
${fullscreenWgsl}
const BLURS = vec4f(${BAND_LEVELS.map((level) => 2 ** level)});
`;

/** From the depth of the content's underside to how much of it is in each band. */
export const coverWgsl = /* wgsl */ `
${bandsWgsl}
@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let at = vec2i(in.position.xy);
  let underside = textureLoad(undersides, at, 0);
  let top = textureLoad(tops, at, 0);
  let overhang = textureLoad(overhangs, at, 0);
  // A face on the ground that looks down is the foot of a solid if the next one above it looks up. Otherwise it is the floor's.
  let isOnGround = underside > ${(DEPTHS.far - DEPTHS.over) / (DEPTHS.far - DEPTHS.under)};
  let depth = max(top, select(underside, overhang, ground.bias > 0.0 && isOnGround && top <= overhang));
  return f32(depth > 0.0) / (1.0 + pow(vec4f((1.0 - depth) * ground.height + 1e-3) / (BLURS * vec4f(1.5, 2.0, 3.0, 8.0)), vec4f(2.0)));
}
`;

/** The next mip level, by the kernel 1 3 3 1. */
export const halveWgsl = /* wgsl */ `
${fullscreenWgsl}
@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let step = 0.75 / vec2f(textureDimensions(bands));
  var sum = vec4f();
  for (var corner = 0; corner < 4; corner++) {
    sum += textureSampleLevel(bands, clamping, in.uv + step * vec2f(vec2i(corner & 1, corner >> 1u) * 2 - 1), 0.0);
  }
  return sum / 4.0;
}
`;

export const combineWgsl = /* wgsl */ `
${bandsWgsl}

// A cubic B-spline from four linear samples (Sigg and Hadwiger), which leaves no trace of a small level's texels.
fn smoothSample(uv: vec2f, level: f32) -> vec4f {
  let size = ${SIDE}.0 / exp2(level);
  let cell = floor(uv * size - 0.5);
  let t = uv * size - 0.5 - cell;
  let s = 1.0 - t;
  let share = (1.0 + t * (3.0 + t * (3.0 - 2.0 * t))) / 6.0;
  let low = (cell + 0.5 - s * s * s / (6.0 - 6.0 * share)) / size;
  let high = (cell + 1.5 + t * t * t / (6.0 * share)) / size;
  let above = mix(textureSampleLevel(bands, clamping, low, level), textureSampleLevel(bands, clamping, vec2f(high.x, low.y), level), share.x);
  let below = mix(textureSampleLevel(bands, clamping, vec2f(low.x, high.y), level), textureSampleLevel(bands, clamping, high, level), share.x);
  return mix(above, below, share.y);
}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let blurred = vec4f(${BAND_LEVELS.map((level, band) => `smoothSample(in.uv, ${level}.0)[${band}]`)});
  // Nothing shades much farther than it is high.
  let lit = 1.0 - blurred * vec4f(0.3, 0.25, 0.22, 0.3) * saturate(ground.height / BLURS - vec4f(0.0, 0.2, 0.2, 0.2));
  let inside = 0.5 - max(abs(in.uv.x - 0.5), abs(in.uv.y - 0.5));
  return vec4f((1.0 - lit.x * lit.y * lit.z * lit.w) * smoothstep(0.0, 0.05, inside));
}
`;

export const groundWgsl = /* wgsl */ `
${GROUND.wgsl}
${planeWgsl}
@fragment fn fragment(in: Fullscreen) -> OnPlane {
  let hit = hitPlane(in.position.xy, ground.plane, ground.bias);
  let uv = vec4f(hit.position, 1.0) * mat2x4f(ground.toU, ground.toV);
  let alpha = textureSampleLevel(shadow, clamping, uv, 0.0).r;
  if (hit.sine == 0.0 || any(abs(uv - 0.5) > vec2f(0.5)) || alpha < 0.002) { discard; }
  // It fades as the eye sinks to the ground, below which it is not drawn.
  return OnPlane(vec4f(0.0, 0.0, 0.0, alpha * smoothstep(0.0, 0.05, hit.sine) * (1.0 - fogAt(hit.position))), hit.depth);
}
`;
