// One viewport's fragment lists. Their memory follows the need, up to a bound; past that, the picture is drawn in bands.
import { BLEND_OVER, type Draw, type Frame, ORDER } from '../frame.js';
import type { Resources } from '../memory/resources.js';
import { type Bindings, program } from '../program.js';
import { type Band, type Census, NO_CENSUS, overflowed, planBands } from './bands.js';
import { blendLayersWgsl, LAYER_BYTES, MAX_HEADS } from './layers.wgsl.js';

/** An orbit passes in and out of views that need the lists, so they are kept through this many frames that do not. */
const KEPT_FRAMES = 120;

export class Layers {
  #heads?: GPUBuffer;
  #layers?: GPUBuffer;
  /** Buffers to read a census through, which no frame is using. */
  #readers: GPUBuffer[] = [];
  #census: Census = NO_CENSUS;
  #bands: readonly Band[] = [];
  #unusedFrames = 0;

  constructor(readonly resources: Resources) {}

  /** Makes room for a frame. Returns the bindings that `addLayerWgsl` needs. */
  reserve({ width, height }: Frame): Bindings {
    const { room, bands } = planBands(this.#census, width, height, (this.#layers?.size ?? 0) / LAYER_BYTES);
    this.#bands = bands;
    this.#unusedFrames = 0;
    this.#heads = this.#sized(this.#heads, (height + 1 + Math.min(width * height, MAX_HEADS)) * 4);
    this.#layers = this.#sized(this.#layers, room * LAYER_BYTES);
    return {
      'var<storage, read_write> heads: array<atomic<u32>>': this.#heads,
      'var<storage, read_write> layers: array<Layer>': this.#layers,
    };
  }

  #sized(old: GPUBuffer | undefined, size: number, usage?: GPUBufferUsageFlags): GPUBuffer {
    if (old?.size === size) return old;
    this.resources.release(old);
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    return this.resources.buffer('translucent layers', size, usage ?? STORAGE | COPY_SRC | COPY_DST);
  }

  /** After `reserve`: for each band, has `gather` fill the lists, and blends them into the picture. */
  draw(frame: Frame, gather: readonly Draw[]): void {
    const { width, height } = frame;
    const heads = this.#heads!;
    const bindings = { 'var<storage> heads: array<u32>': heads, 'var<storage> layers: array<Layer>': this.#layers! };
    const use = program(frame, { label: 'layers', wgsl: blendLayersWgsl, bindings, blend: BLEND_OVER, depthCompare: null });
    if (!use) return;
    const blend: Draw = (pass) => {
      use(pass);
      pass.draw(3);
    };
    for (const { top, bottom } of this.#bands) {
      const within =
        (...draws: Draw[]): Draw =>
        (pass) => {
          pass.setScissorRect(0, top, width, bottom - top);
          for (const draw of draws) draw(pass);
          pass.setScissorRect(0, 0, width, height);
        };
      frame.encode(ORDER.translucent, (encoder) => encoder.clearBuffer(heads, top ? height * 4 : 0));
      frame.draw(ORDER.translucent, within(...gather), null);
      // This also ends the pass, which the lists must be read after.
      frame.encode(ORDER.translucent, (encoder) => bottom === height && (frame.lacking = this.#count(frame, encoder)));
      frame.draw(ORDER.translucent, within(blend), null);
    }
  }

  /** Reads back the frame's census, for later frames to plan by. Resolves to whether this one had too little room. */
  async #count({ width, height }: Frame, encoder: GPUCommandEncoder): Promise<boolean> {
    const [bands, room] = [this.#bands, this.#layers!.size / LAYER_BYTES];
    const reader = this.#sized(this.#readers.pop(), height * 4, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    encoder.copyBufferToBuffer(this.#heads!, 0, reader, 0, reader.size);
    try {
      // A buffer may be mapped only once the frame has been submitted.
      await Promise.resolve();
      await reader.mapAsync(GPUMapMode.READ);
      this.#census = { width, rows: new Uint32Array(reader.getMappedRange()).slice() };
    } catch {
      // The renderer or its device has gone.
      return false;
    }
    reader.unmap();
    if (this.#layers && !this.#readers.length) this.#readers.push(reader);
    else this.resources.release(reader);
    return overflowed(this.#census, bands, room);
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
