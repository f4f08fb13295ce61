// The one cache of pipelines. Its keys are derived from the specs, and it compiles without blocking the page or the GPU.
import { cached } from '../src/math/arrays.js';
import type { Layout } from './layout.js';

export const DEPTH_FORMAT: GPUTextureFormat = 'depth32float';

interface ShaderSpec {
  /** What it draws, for error messages. */
  readonly label: string;
  /** Memoize a function that builds this: a string that was seen before is found without being read again. */
  readonly code: string;
  readonly layouts: readonly Layout[];
}

export interface ComputeSpec extends ShaderSpec {
  /** The entry point. */
  readonly compute: string;
}

export interface RenderState extends Pick<GPUPrimitiveState, 'topology' | 'cullMode' | 'frontFace'> {
  /** Entry points, by default `vertex` and `fragment`. Null for no fragment stage. */
  readonly vertex?: string;
  readonly fragment?: string | null;
  readonly constants?: Record<string, number>;
  /** Null for no colour attachment. */
  readonly format?: GPUTextureFormat | null;
  readonly blend?: GPUBlendState;
  readonly samples?: number;
  /** Null for no depth attachment. */
  readonly depthCompare?: GPUCompareFunction | null;
  /** Default: true unless it blends. */
  readonly depthWrite?: boolean;
  readonly depthSlopeBias?: number;
  readonly depthBias?: number;
}

export type RenderSpec = ShaderSpec & RenderState;

export interface Compilation {
  readonly module: GPUShaderModule;
  /** Resolves once there is a pipeline or an error. */
  readonly done: Promise<unknown>;
  pipeline?: GPURenderPipeline | GPUComputePipeline;
  error?: string;
}

interface Shader {
  readonly module: GPUShaderModule;
  readonly error: Promise<GPUError | null>;
  readonly compilations: Map<string, Compilation>;
}

function renderDescriptor(spec: RenderSpec, module: GPUShaderModule, layout: GPUPipelineLayout): GPURenderPipelineDescriptor {
  const { label, vertex = 'vertex', fragment = 'fragment', constants, format, blend, topology, cullMode, frontFace } = spec;
  const { depthCompare, depthWrite = !blend, depthSlopeBias, depthBias } = spec;
  return {
    label,
    layout,
    vertex: { module, entryPoint: vertex },
    fragment: fragment ? { module, entryPoint: fragment, constants, targets: format ? [{ format, blend }] : [] } : undefined,
    primitive: { topology, cullMode, frontFace },
    multisample: { count: spec.samples },
    depthStencil: depthCompare
      ? { format: DEPTH_FORMAT, depthCompare, depthWriteEnabled: depthWrite, depthBiasSlopeScale: depthSlopeBias, depthBias }
      : undefined,
  };
}

export class PipelineCache {
  /** How many are being compiled. */
  compiling = 0;
  readonly #shaders = new Map<string, Shader>();
  readonly #layoutIds = new Map<GPUBindGroupLayout, number>();

  constructor(
    readonly device: GPUDevice,
    readonly layoutOf: (layout: Layout) => GPUBindGroupLayout,
  ) {}

  get(spec: RenderSpec | ComputeSpec): Compilation {
    const shader = cached(this.#shaders, spec.code, () => this.#createShader(spec));
    const layouts = spec.layouts.map((layout) => cached(this.#layoutIds, this.layoutOf(layout), () => this.#layoutIds.size));
    return cached(shader.compilations, JSON.stringify({ ...spec, code: '', layouts }), () => this.#compile(spec, shader));
  }

  /** Drops a shader and its pipelines. A page that edits its own WGSL live makes many. */
  forget(code: string): void {
    this.#shaders.delete(code);
  }

  #createShader({ label, code }: ShaderSpec): Shader {
    this.device.pushErrorScope('validation');
    const module = this.device.createShaderModule({ label, code });
    // The scope rejects only if the device has gone, which is heard of elsewhere.
    return { module, error: this.device.popErrorScope().catch(() => null), compilations: new Map() };
  }

  #compile(spec: RenderSpec | ComputeSpec, { module, error }: Shader): Compilation {
    const { device } = this;
    const layout = device.createPipelineLayout({ bindGroupLayouts: spec.layouts.map(this.layoutOf) });
    const pipeline =
      'compute' in spec
        ? device.createComputePipelineAsync({ label: spec.label, layout, compute: { module, entryPoint: spec.compute } })
        : device.createRenderPipelineAsync(renderDescriptor(spec, module, layout));
    const compilation: Compilation = {
      module,
      done: pipeline.then(
        (pipeline) => (compilation.pipeline = pipeline),
        // A pipeline's own error only says that its module is invalid; the module's says why.
        async (refusal: Error) =>
          (compilation.error = `the GPU refused the shader for ${spec.label}: ${((await error) ?? refusal).message}`),
      ),
    };
    this.compiling++;
    void compilation.done.then(() => this.compiling--);
    return compilation;
  }
}
