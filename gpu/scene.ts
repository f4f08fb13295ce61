import { cached } from '../src/math/arrays.js';
import type { Store } from '../src/scene/store.js';
import { Clips } from './clips/clips.js';
import type { Colormaps } from './colormaps/colormaps.js';
import { ROW } from './common.wgsl.js';
import type { BatchLevels } from './detail/batch-levels.js';
import type { StandIns } from './detail/stand-ins.js';
import type { Gpu } from './device.js';
import { DRAW_DATA_LAYOUT, SAMPLED } from './layout.js';
import { Heap, type PageBuffer } from './memory/heap.js';
import { Resources } from './memory/resources.js';
import { DEPTH_FORMAT } from './pipelines.js';
import { Rows } from './rows.js';
import { Materials } from './surfaces/materials.js';
import type { SurfaceValues } from './surfaces/values.js';
import type { Images } from './textures/images.js';
import { imageSampler, Textures } from './textures/textures.js';
import { TranslucentPass } from './translucent/translucent.js';

/** What a store holds on the GPU, whatever the view. It is all that painters and passes know of the renderer. */
export class GpuScene {
  readonly resources: Resources;
  readonly heap: Heap;
  readonly rows: Rows;
  readonly textures: Textures;
  readonly materials: Materials;
  readonly clips: Clips;
  /** It comes with `colormapFeature`. Until then, rows that a colormap colours are left out. */
  colormaps?: Colormaps;
  /** It comes with `imageFeature`, which a row that has a picture needs. */
  images?: Images;
  /** It comes with colormaps, and with pages' materials. */
  surfaceValues?: SurfaceValues;
  /** A frame with `detail` has had much to draw. Elements then load `detailFeature`, which does nothing until this is set. */
  heavy = false;
  /** These come with `detailFeature`. */
  levels?: BatchLevels;
  standIns?: StandIns;
  /** Clouds that take decals must then be drawn before them. */
  hasDecals = false;
  /** Painters add to it what blends. */
  readonly translucent: TranslucentPass;
  /** Bound where a frame has nothing to bind. */
  readonly blank: Readonly<{ buffer: GPUBuffer } & Record<'depth' | 'depthArray' | 'words', GPUTextureView>>;
  readonly samplers: Readonly<Record<'repeating' | 'clamping' | 'panoramic' | 'comparing', GPUSampler>>;
  readonly #shared = new Map<unknown, unknown>();

  /** `report` hears why a row is not drawn, or `ROOT` and why a whole kind is not. The rest of the frame goes on. */
  constructor(
    readonly gpu: Gpu,
    readonly store: Store,
    readonly report: (row: number, error: unknown) => void,
  ) {
    const resources = (this.resources = new Resources(gpu));
    this.heap = new Heap(resources);
    this.rows = new Rows(resources, 'rows', ROW.words);
    this.textures = new Textures(this);
    this.materials = new Materials(this);
    this.clips = new Clips(this);
    this.translucent = this.shared(TranslucentPass);
    const depth = resources.texture({ label: 'blank', size: [1], format: DEPTH_FORMAT, usage: SAMPLED });
    this.blank = {
      buffer: resources.buffer('blank', 16, GPUBufferUsage.UNIFORM),
      depth: depth.createView(),
      depthArray: depth.createView({ dimension: '2d-array' }),
      words: resources.texture({ label: 'blank', size: [1], format: 'rgba32uint', usage: SAMPLED }).createView(),
    };
    this.samplers = {
      repeating: imageSampler(gpu, ['repeat']),
      clamping: imageSampler(gpu, ['clamp-to-edge']),
      panoramic: imageSampler(gpu, ['repeat', 'clamp-to-edge']),
      comparing: gpu.sampler({ compare: 'greater-equal', minFilter: 'linear', magFilter: 'linear' }),
    };
  }

  /**
   * The scene's one instance of a painter, a pass, or a class that several of them use. A class that more than one feature reaches
   * has an `id`, since those features may come from different copies of the library.
   */
  shared<T>(Class: { new (scene: GpuScene): T; id?: string }): T {
    return cached(this.#shared, Class.id ?? Class, () => new Class(this)) as T;
  }

  /** Group 1. Call it while encoding. */
  drawData(page: PageBuffer = this.heap.firstPage, textures = this.textures.blankSet): GPUBindGroup {
    return this.gpu.bindGroup(DRAW_DATA_LAYOUT, page, this.samplers.repeating, this.samplers.clamping, ...textures);
  }
}
