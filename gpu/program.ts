// The short way to draw: some WGSL and its bindings, from which the layout, the pipeline and the bind group are derived.
import { commonWgsl, drawDataWgsl, fullscreenWgsl, samplePatternWgsl } from './common.wgsl.js';
import type { Draw, Frame } from './frame.js';
import { type Bindable, entryFor, VERTEX } from './layout.js';
import { memoize } from './memoize.js';
import type { PageBuffer } from './memory/heap.js';
import type { RenderState } from './pipelines.js';
import type { TextureSet } from './textures/textures.js';

/** Group 2: each resource under its WGSL declaration, as in `{ 'var<uniform> tint: vec4f': buffer }`. */
export type Bindings = Readonly<Record<string, Bindable>>;

export interface ProgramSpec extends RenderState {
  /** What it draws, for error messages. */
  readonly label: string;
  /** Defines `vertex` and `fragment`. It may use `commonWgsl`, `drawDataWgsl`, `samplePatternWgsl`, `isClipped` and its bindings. */
  readonly wgsl: string;
  readonly bindings?: Bindings;
  /** Gives effect to `fogAt(position)`, the share of fog there, and `fogged(color, pixel, position)`, for a premultiplied colour. */
  readonly fogged?: boolean;
  /** Those that only `vertex` reads. Each stage may have eight storage buffers, of which groups 0 and 1 give `fragment` five. */
  readonly vertexBindings?: Bindings;
}

const NO_FOG = {
  bindings: {},
  wgsl: /* wgsl */ `
fn fogAt(position: vec3f) -> f32 { return 0.0; }
fn fogged(color: vec4f, pixel: vec2f, position: vec3f) -> vec4f { return color; }`,
};

/** Sets a pipeline, and groups 1 and 2. */
export type Program = (pass: GPURenderPassEncoder, page?: PageBuffer, textures?: TextureSet) => void;

const shaderOf = memoize(
  (wgsl: string, clips: string, fog: string, samples: number, forVertex: number, ...declarations: string[]) => ({
    layouts: [declarations.map((declaration, at) => entryFor(declaration, at < forVertex ? VERTEX : undefined))],
    code: /* wgsl */ `
${commonWgsl}
${drawDataWgsl}
${samplePatternWgsl(samples)}
${clips}
${fog}
${declarations.map((declaration, binding) => `@group(2) @binding(${binding}) ${declaration};`).join('\n')}
${wgsl}`,
  }),
);

/** Call it in `prepare`. Undefined while the pipeline compiles, or if it was refused. */
export function program(frame: Frame, given: ProgramSpec): Program | undefined {
  const { wgsl, bindings: own, vertexBindings = {}, fogged, ...spec } = given;
  const { scene } = frame;
  const fog = (fogged && frame.fog) || NO_FOG;
  const bindings: Bindings = { ...vertexBindings, ...own, ...fog.bindings };
  const forVertex = Object.keys(vertexBindings).length;
  const shader = shaderOf(wgsl, scene.clips.wgsl, fog.wgsl, frame.samples, forVertex, ...Object.keys(bindings));
  const pipeline = frame.pipeline({ ...spec, ...shader });
  if (!pipeline) return;
  return (pass, page, textures) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(1, scene.drawData(page, textures));
    pass.setBindGroup(2, scene.gpu.bindGroup(shader.layouts[0], ...Object.values(bindings)));
  };
}

const effectWgsl = memoize(
  (wgsl: string) => /* wgsl */ `
${fullscreenWgsl}
${wgsl}
@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f { return effect(vec2i(in.position.xy)); }
`,
);

/**
 * Redraws the finished picture. `wgsl` defines `effect(pixel: vec2i) -> vec4f`, and may read `picture`, a `texture_2d<f32>` of the
 * resolved colour so far. Both are premultiplied sRGB.
 */
export function addEffect(frame: Frame, { label, wgsl, bindings }: Pick<ProgramSpec, 'label' | 'wgsl' | 'bindings'>): void {
  const { effects, viewport, scene } = frame;
  const first = frame.samples > 1 ? frame.resolved : frame.color;
  const input = effects.length % 2 ? viewport.target('effect', scene.gpu.format, 1) : first;
  const all = { 'var picture: texture_2d<f32>': input, ...bindings };
  const use = program(frame, { label, wgsl: effectWgsl(wgsl), bindings: all, samples: 1, depthCompare: null });
  if (!use) return;
  const draw: Draw = (pass) => {
    use(pass);
    pass.draw(3);
  };
  effects.push({ input, draw });
}
