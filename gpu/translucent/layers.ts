// One viewport's fragment lists. Their memory follows the need, up to a bound; past that, the picture is drawn in bands.
import { BLEND_OVER, type Draw, type Frame, ORDER } from '../frame.js';
import type { Resources } from '../memory/resources.js';
import { type Program, program, type ProgramSpec } from '../program.js';
import { type Census, NO_CENSUS, overflowed, type Plan, planBands } from './bands.js';
import { blendLayersWgsl, CUT_OFF, CUT_OFF_WORDS, KEEP_ALL, LAYER_BYTES, MAX_HEADS, MEASURE } from './layers.wgsl.js';

/** An orbit passes in and out of views that need the lists, so they are kept through this many frames that do not. */
const KEPT_FRAMES = 120;

export class Layers {
  #heads?: GPUBuffer;
  #layers?: GPUBuffer;
  /** Buffers to read a census through, which no frame is using. */
  #readers: GPUBuffer[] = [];
  #census: Census = NO_CENSUS;
  #plan!: Plan;
  /** Of the stage that is being encoded. */
  #stageIndex = 0;
  #unusedFrames = 0;

  constructor(readonly resources: Resources) {}

  /** Makes room for a frame. */
  reserve({ width, height }: Frame): void {
    const { room, cutsOff } = (this.#plan = planBands(this.#census, width, height, this.#layers && this.#plan.room));
    const words = Math.min(width * height * (cutsOff ? CUT_OFF_WORDS : 1), MAX_HEADS);
    this.#heads = this.#sized(this.#heads, (height * 2 + 1 + words) * 4);
    this.#layers = this.#sized(this.#layers, room * LAYER_BYTES);
    this.#unusedFrames = 0;
  }

  get #stages(): number[] {
    return this.#plan.cutsOff ? [MEASURE, CUT_OFF] : [KEEP_ALL];
  }

  /** As `program`, for WGSL that is `LAYERED`. It is for use within `draw`. */
  program(frame: Frame, spec: ProgramSpec): Program | undefined {
    const bindings = {
      ...spec.bindings,
      'var<storage, read_write> heads: array<atomic<u32>>': this.#heads!,
      'var<storage, read_write> layers: array<Layer>': this.#layers!,
    };
    const programs = this.#stages.map((STAGE) => program(frame, { ...spec, bindings, constants: { STAGE } }));
    if (programs.every(Boolean)) return (...given) => programs[this.#stageIndex]!(...given);
  }

  #sized(old: GPUBuffer | undefined, size: number, usage?: GPUBufferUsageFlags): GPUBuffer {
    if (old?.size === size) return old;
    this.resources.release(old);
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.resources.buffer('translucent layers', size, usage ?? STORAGE | COPY_SRC | COPY_DST);
  }

  /** For each band, has `gather` fill the lists, and blends them into the picture. */
  draw(frame: Frame, gather: readonly Draw[]): void {
    const { width, height } = frame;
    const [heads, stages] = [this.#heads!, this.#stages];
    const use = program(frame, {
      label: 'layers',
      wgsl: blendLayersWgsl,
      bindings: { 'var<storage> heads: array<u32>': heads, 'var<storage> layers: array<Layer>': this.#layers! },
      constants: { STAGE: stages.at(-1)! },
      blend: BLEND_OVER,
      depthCompare: null,
    });
    if (!use) return;
    const encode = (step: (encoder: GPUCommandEncoder) => void): void => frame.encode(ORDER.translucent, step);
    for (const { top, bottom } of this.#plan.bands) {
      const drawBand = (...draws: Draw[]): void => {
        const within: Draw = (pass) => {
          pass.setScissorRect(0, top, width, bottom - top);
          for (const draw of draws) draw(pass);
          pass.setScissorRect(0, 0, width, height);
        };
        frame.draw(ORDER.translucent, within, null);
      };
      encode((encoder) => encoder.clearBuffer(heads, top ? height * 8 : 0));
      // A step between two draws ends the pass, which the second needs if it is to read what the first wrote.
      stages.forEach((_, index) => {
        encode(() => (this.#stageIndex = index));
        drawBand(...gather);
      });
      encode((encoder) => bottom === height && (frame.lacking = this.#count(frame, encoder)));
      drawBand(use, (pass) => pass.draw(3));
    }
  }

  /** Reads back the frame's census, for later frames to plan by. Resolves to whether this one had too little room. */
  async #count({ width, height }: Frame, encoder: GPUCommandEncoder): Promise<boolean> {
    const plan = this.#plan;
    const reader = this.#sized(this.#readers.pop(), height * 8, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    encoder.copyBufferToBuffer(this.#heads!, 0, reader, 0, reader.size);
    try {
      // A buffer may be mapped only once the frame has been submitted.
      await Promise.resolve();
      await reader.mapAsync(GPUMapMode.READ);
      const counts = new Uint32Array(reader.getMappedRange());
      this.#census = { width, all: counts.slice(0, height), kept: plan.cutsOff ? counts.slice(height) : undefined };
    } catch {
      // The renderer or its device has gone.
      return false;
    }
    reader.unmap();
    if (this.#layers) this.#readers.push(reader);
    else this.resources.release(reader);
    return overflowed(this.#census, plan);
  }

  /** A frame did without the lists. */
  skip(): void {
    if (++this.#unusedFrames === KEPT_FRAMES) this.destroy();
  }

  destroy(): void {
    for (const buffer of [this.#heads, this.#layers, ...this.#readers.splice(0)]) this.resources.release(buffer);
    this.#heads = this.#layers = undefined;
  }
}
