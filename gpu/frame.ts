// One frame of one viewport. Painters and passes meet here: they leave each other inputs, and add steps to encode.
import type { View } from '../src/camera/view.js';
import type { Radiance } from '../src/lights/radiance.js';
import type { Vec2, Vec3 } from '../src/math/types.js';
import type { Sight } from '../src/occlusion/sight.js';
import type { Highlight } from '../src/picking/highlight.js';
import type { Picture } from '../src/scene/picture.js';
import type * as HeavyDuty from './heavy-duty.js';
import { DRAW_DATA_LAYOUT, SCENE_LAYOUT, type Bindable } from './layout.js';
import type { ShadowLight } from './lighting/lights.js';
import type { Painter } from './painter.js';
import { DEPTH_FORMAT, type Compilation, type ComputeSpec, type RenderSpec, type RenderState } from './pipelines.js';
import type { Bindings } from './program.js';
import type { GpuScene } from './scene.js';
import type { OpaqueSurfaces } from './surfaces/opaque.js';
import type { Viewport } from './viewport.js';

/** Steps are encoded in this order. Any number will do: `ORDER.opaque - 1` comes just before the opaque surfaces. */
export const ORDER = {
  /** Advances the scene's own state. It runs even while the picture waits for a pipeline. */
  simulate: 0,
  cull: 10,
  shadows: 20,
  opaque: 30,
  decals: 40,
  /** Opaque things that decals do not paint: drawn after them, they need no mask. */
  noDecals: 50,
  /** Opaque things that ambient occlusion does not darken either. */
  unlit: 55,
  surfaceDepth: 60,
  /** The ground shadow and grids. */
  ground: 65,
  ghosts: 68,
  lines: 70,
  /** Glass that bends or blurs, and so shows a copy of all that came before. */
  glass: 75,
  translucent: 80,
  outlines: 90,
  onTop: 100,
} as const;

/** The most that rounding corners to a sixteenth of a pixel puts between two faces in one plane, in pixels of their slope. */
export const SLOPE_MARGIN = 0.14;
/** In the depth's last bits: what rounding costs a face that is seen square on, and so has no slope. */
export const FLAT_MARGIN = 64;

/** So many triangles are worth the code and the work that let a frame draw fewer. */
const HEAVY = 100_000;

const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
/** For premultiplied colour. Additive things give an alpha of 0. */
export const BLEND_OVER: GPUBlendState = { color: OVER, alpha: OVER };
/** On an opaque surface, this is CSS's multiply. */
export const BLEND_MULTIPLY: GPUBlendState = { ...BLEND_OVER, color: { srcFactor: 'dst', dstFactor: 'one-minus-src-alpha' } };

export interface FrameRequest {
  readonly view: View;
  /** A texture of `gpu.format`, or a stand-in: its view is asked for only if the frame is drawn. */
  readonly target: { readonly width: number; readonly height: number; createView(): GPUTextureView };
  /** Packed sRGB. Default: transparent. */
  readonly background?: number;
  /** Default: 4. */
  readonly samples?: 1 | 4;
  /** The most error that simpler geometry may bring, in the target's pixels. 0 draws everything. Default: 0.5. */
  readonly detail?: number;
  /** The target is for now this share of its usual width and height, so text keeps its glyphs. Default: 1. @internal */
  readonly lowered?: number;
  /** In seconds. Default: 0. */
  readonly time?: number;
  /** The way up to the sky, in world space. Default: +Y. */
  readonly pole?: Vec3;
  /** It needs the feature of `gpu/effects/`. */
  readonly environment?: Picture | Radiance | null;
  /** Of lit surfaces. Default: neutral. */
  readonly toneMapping?: 'neutral' | 'none';
  /** Multiplies the light on lit surfaces. Default: 1. */
  readonly exposure?: number;
  /** Leaves out the default lights, even if no other light or environment shows. */
  readonly noStudio?: boolean;
  /** True, or a radius. This and the next three need the feature of `gpu/effects/`. */
  readonly ambientOcclusion?: boolean | number;
  readonly groundShadow?: boolean;
  /** The distances from the eye at which things start to fade, and are gone. */
  readonly fog?: Vec2 | null;
  /** Draws `environment` as the background. */
  readonly skybox?: boolean;
  readonly highlight?: Highlight;
  /** If `view` is one tile of a large picture, the view of it all, so that tiles agree on labels and shadows. */
  readonly wholeView?: View;
  /** Someone waits for this picture, so no refinement may be put off to a later frame. */
  readonly final?: boolean;
  /** Elements load it late, and `FullRenderer` has its own. @internal */
  readonly heavyDuty?: typeof HeavyDuty;
}

/** Group 0 is set before it is called. */
export type Draw = (pass: GPURenderPassEncoder) => void;

export type Step = { readonly order: number } & (
  { readonly draw: Draw; readonly depth: GPUTextureView | null } | { encode(encoder: GPUCommandEncoder): void }
);

export class Frame {
  readonly view: View;
  readonly width: number;
  readonly height: number;
  readonly samples: number;
  readonly time: number;
  readonly detail: number;
  /** The depth attachment, reversed: 1 at the near plane. It has `samples` samples. */
  readonly depth: GPUTextureView;

  // Inputs, each from one painter or pass for those after it.
  /** From painters: what the opaque, cap and shadow passes draw. */
  readonly surfaces: OpaqueSurfaces[] = [];
  /** From painters: ghosts that are no surfaces. Each is to draw with the state given, and to write only its opacity, as alpha. */
  readonly ghosts: ((state: RenderState) => Draw | undefined)[] = [];
  lights!: Readonly<{ uniform: Bindable; table: Bindable; oneSun: boolean; withShadows: readonly ShadowLight[] }>;
  /** Each with the WGSL by which lit surfaces read it. */
  shadows?: { readonly uniform: Bindable; readonly maps: GPUTextureView; readonly wgsl: string };
  environment?: { readonly view: GPUTextureView; readonly wgsl: string };
  /** What `program` adds to a spec that is `fogged`. */
  fog?: { readonly wgsl: string; readonly bindings: Bindings };
  /** What the frame's own viewport sees, if a heavy scene has things that hide others. @internal */
  sight?: Sight;
  /** In such a scene, it finds the same for a shadow map, and leaves that in `lightSights`. @internal */
  lookFromLight?: (viewport: Viewport) => void;
  /** @internal */
  readonly lightSights = new Map<Viewport, Sight | undefined>();
  /** What glass shows. */
  backdrop?: GPUTextureView;
  /** Set by `resolveSurfaceDepth`. */
  surfaceDepth?: GPUTextureView;
  /** By row, from the label painters. */
  hiddenLabels?: Uint8Array;

  // Results.
  readonly steps: Step[] = [];
  /** Added by `addEffect`. */
  readonly effects: { readonly input: GPUTextureView; readonly draw: Draw }[] = [];
  /** Pipelines that are not ready. While there are any, the target keeps its old picture. */
  readonly compiling: Promise<unknown>[] = [];
  /** Why pipelines were refused. What needed them is left out. */
  readonly refusals: string[] = [];
  /** Long work on the CPU. The picture is drawn meanwhile, but is not whole until a frame follows it. */
  readonly work: Promise<unknown>[] = [];
  /** Asks for another frame after so many ms, unless one comes sooner. `Renderer.render` draws it at once. */
  refineIn = Infinity;
  /** Set while encoding, where only the GPU can tell. Resolves to true if the picture lacked room, which the next frame will have. */
  lacking?: Promise<boolean>;
  /** The lines, labels and decals that got a selection outline. */
  readonly outlinedRows = new Set<number>();
  /** Whoever draws adds to it. */
  drawCalls = 0;
  /** Set it to ask for another frame. */
  animating = false;
  /** It asked for `heavyDuty`, and had to do without. */
  lacksHeavyDuty = false;
  /** A step reads `resolved`, so the picture can be resolved into that only after it. */
  resolvedBorrowed = false;
  /** The triangles that painters have told `weigh` of. @internal */
  weight = 0;

  constructor(
    readonly scene: GpuScene,
    readonly viewport: Viewport,
    readonly request: FrameRequest,
    readonly painterOf: (row: number) => Painter | undefined,
  ) {
    ({ view: this.view, samples: this.samples = 4, time: this.time = 0, detail: this.detail = 0.5 } = request);
    ({ width: this.width, height: this.height } = request.target);
    viewport.look(this.view, this.width, this.height, this.samples, this.time);
    this.depth = viewport.target('depth', DEPTH_FORMAT, this.samples);
  }

  /** Ask only when it is needed, since that starts it loading. @internal */
  heavyDuty(): typeof HeavyDuty | undefined {
    this.lacksHeavyDuty = !this.request.heavyDuty;
    return this.request.heavyDuty;
  }

  /** `detail` if the scene is heavy, and otherwise 0. Read it after the painters have prepared. */
  get usedDetail(): number {
    return this.scene.heavy ? this.detail : 0;
  }

  /** Painters say how many triangles they hold, which may show that the scene is heavy. */
  weigh(triangles: number): void {
    if (this.detail && (this.weight += triangles) > HEAVY) this.scene.heavy = true;
  }

  /** @internal */
  sightOf(viewport: Viewport): Sight | undefined {
    return viewport === this.viewport ? this.sight : this.lightSights.get(viewport);
  }

  /** The colour attachment, where that cannot be the request's target itself. It is free to use before `ORDER.opaque`. */
  get color(): GPUTextureView {
    return this.viewport.target('color', this.scene.gpu.format, this.samples, this.samples === 1);
  }

  /** A colour target of one sample, which the outline mask and the first effect share. */
  get resolved(): GPUTextureView {
    return this.viewport.target('resolved', this.scene.gpu.format, 1);
  }

  /** A pipeline from the cache. Undefined while it compiles, or if it was refused: leave out what needs it. */
  compile(spec: ComputeSpec): GPUComputePipeline | undefined;
  compile(spec: RenderSpec): GPURenderPipeline | undefined;
  compile(spec: RenderSpec | ComputeSpec): Compilation['pipeline'] {
    const { pipeline, error, done } = this.scene.gpu.pipelines.get(spec);
    if (error) this.refusals.push(error);
    else if (!pipeline) this.compiling.push(done);
    return pipeline;
  }

  /** The same for one that draws content: `layouts` follow groups 0 and 1, and its state defaults to that of the picture. */
  pipeline(spec: RenderSpec): GPURenderPipeline | undefined {
    return this.compile(this.#complete(spec));
  }

  /** Starts to compile one that a later frame may need. */
  precompile(spec: RenderSpec): void {
    this.scene.gpu.pipelines.get(this.#complete(spec));
  }

  #complete(spec: RenderSpec): RenderSpec {
    const layouts = [SCENE_LAYOUT, DRAW_DATA_LAYOUT, ...spec.layouts];
    return { format: this.scene.gpu.format, samples: this.samples, depthCompare: 'greater-equal', ...spec, layouts };
  }

  /** Draws into the picture. To sample `this.depth`, pass null for no depth attachment, or another, which starts cleared. */
  draw(order: number, draw: Draw, depth: GPUTextureView | null = this.depth): void {
    this.steps.push({ order, draw, depth });
  }

  /** Encodes passes of one's own. */
  encode(order: number, encode: (encoder: GPUCommandEncoder) => void): void {
    this.steps.push({ order, encode });
  }

  /** Group 0. Call it while encoding. Another viewport is a light's, which cannot read the shadow maps that it draws. */
  sceneGroup(viewport = this.viewport): GPUBindGroup {
    const { gpu, rows, materials, clips, textures, blank, samplers } = this.scene;
    const shadows = viewport === this.viewport ? this.shadows : undefined;
    return gpu.bindGroup(
      SCENE_LAYOUT,
      ...[viewport.uniform, rows, materials.table, clips.table, this.lights.uniform, this.lights.table],
      ...[shadows?.uniform ?? blank.buffer, shadows?.maps ?? blank.depthArray, samplers.comparing],
      ...[this.environment?.view ?? textures.blank, samplers.panoramic],
      this.scene.colormaps?.table ?? blank.words,
      this.backdrop ?? textures.blank,
    );
  }
}
