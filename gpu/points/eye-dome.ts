// Eye-dome lighting (Boucheny, 2009): a scan has no normals, so each of its pixels darkens by how far it lies behind those round it.
// What is opaque has an alpha of 1, so a scan marks its samples with an alpha of 0. One step puts the shade there, and one applies it.
import { fullscreenWgsl } from '../common.wgsl.js';
import { depthBinding, readDepthWgsl } from '../depth.js';
import { EYE_DOME_REACH } from '../effects/reach.js';
import type { Frame } from '../frame.js';
import { memoize } from '../memoize.js';
import { program } from '../program.js';

/** How quickly the shade deepens with the slope, and the least light that it leaves. */
const [STRENGTH, DARKEST] = [0.2, 0.35];

const STORE_SHADE: GPUBlendState = {
  color: { srcFactor: 'zero', dstFactor: 'one' },
  alpha: { srcFactor: 'one-minus-dst-alpha', dstFactor: 'one' },
};
const APPLY_SHADE: GPUBlendState = { color: { srcFactor: 'zero', dstFactor: 'dst-alpha' }, alpha: {} };

const shadeWgsl = memoize(
  (samples: number) => /* wgsl */ `
${fullscreenWgsl}
${readDepthWgsl(samples)}

struct Shade { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }

@fragment fn fragment(in: Fullscreen) -> Shade {
  let pixel = vec2i(in.position.xy);
  let depths = opaqueDepths(pixel);
  let covered = depths > vec4f(0.0);
  if (!any(covered)) { return Shade(); }
  let own = vec4f(distanceOfDepth(depths.x), distanceOfDepth(depths.y), distanceOfDepth(depths.z), distanceOfDepth(depths.w));
  let reach = max(round(${EYE_DOME_REACH} * frame.ratio), 1.0);
  var behind = vec4f(0.0);
  for (var way = 0u; way < 4u; way++) {
    let step = select(vec2f(reach, 0.0), vec2f(0.0, reach), way > 1u) * (f32(way & 1u) * 2.0 - 1.0);
    let depth = opaqueSample(pixel + vec2i(step), way);
    if (depth > 0.0) { behind += max(own - distanceOfDepth(depth), vec4f(0.0)); }
  }
  // As a slope, it is the same at any scale, and through either kind of lens.
  let across = worldPerPixel(frame.forward * distanceOfDepth(maxOf(depths))) * reach / frame.ratio;
  let shades = mix(vec4f(${DARKEST}), vec4f(1.0), exp(-${STRENGTH} * select(vec4f(0.0), behind, covered) / (4.0 * across)));
  return Shade(vec4f(dot(shades, vec4f(covered)) / dot(vec4f(1.0), vec4f(covered))), sampleBits(covered));
}

@fragment fn covered(in: Fullscreen) -> Shade {
  return Shade(vec4f(1.0), sampleBits(opaqueDepths(vec2i(in.position.xy)) > vec4f(0.0)));
}
`,
);

/** Shades what is drawn at `order` with an alpha of 0. Returns false if it cannot, and nothing may be drawn so. */
export function addEyeDome(frame: Frame, order: number): boolean {
  const spec = { label: 'eye-dome lighting', wgsl: shadeWgsl(frame.samples), bindings: depthBinding(frame), depthCompare: null };
  const steps = [
    program(frame, { ...spec, blend: STORE_SHADE }),
    program(frame, { ...spec, fragment: 'covered', blend: APPLY_SHADE }),
  ];
  if (steps.includes(undefined)) return false;
  const draw = (pass: GPURenderPassEncoder): void => {
    for (const use of steps) {
      use!(pass);
      pass.draw(3);
    }
  };
  frame.draw(order + 1, draw, null);
  return true;
}
