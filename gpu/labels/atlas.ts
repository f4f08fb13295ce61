// One texture that holds many small pictures, so that they never split a draw. It grows as needed.
import { type PackedRect, ShelfPacker } from '../../src/labels/shelf-packer.js';
import type { Context2D } from '../../src/labels/text.js';
import { COPY_DST, COPY_SRC, SAMPLED } from '../layout.js';
import type { Resources } from '../memory/resources.js';
import { alphaTexels, colorTexels } from './texels.js';

/** WebGPU's default limit. */
const LARGEST_SIDE = 8192;

/** No picture is larger. */
const CANVAS_SIDE = 1024;

/** Draws a picture on a clear canvas, within its rect's size, with its corner at `left` and 0. */
type Paint = (context: Context2D, left: number) => void;

let canvas: Context2D | undefined;

export class Atlas {
  readonly #shelves = new ShelfPacker();
  #texture?: GPUTexture;
  #view?: GPUTextureView;
  readonly #unsent = new Map<PackedRect, Paint>();

  /** It holds premultiplied colour in 4 bytes a texel, or only alpha in 1. */
  constructor(
    readonly resources: Resources,
    readonly bytes: 1 | 4,
  ) {}

  /** Undefined if it would have to grow past `side`. */
  take(width: number, height: number, side = LARGEST_SIDE): PackedRect | undefined {
    const shelves = this.#shelves;
    for (;;) {
      const rect = shelves.allocate(width, height);
      if (rect) return rect;
      const shorter = shelves.width < width || shelves.width <= shelves.height ? 'width' : 'height';
      if (shelves[shorter] >= side) return;
      shelves[shorter] = Math.min(Math.ceil(shelves[shorter] / 50 + 1) * 56, LARGEST_SIDE);
    }
  }

  /** `paint` is called when the frame uploads. */
  write(rect: PackedRect, paint: Paint): void {
    this.#unsent.set(rect, paint);
    this.resources.unsent.add(this);
  }

  free(rect: PackedRect): void {
    this.#shelves.free(rect);
    this.#unsent.delete(rect);
    if (!this.#shelves.empty) return;
    this.#shelves.width = this.#shelves.height = 0;
    this.resources.release(this.#texture);
    this.#texture = undefined;
  }

  /** Read it while encoding. */
  get view(): GPUTextureView {
    const old = this.#texture;
    const size = [this.#shelves.width || 1, this.#shelves.height || 1];
    if (old?.width === size[0] && old.height === size[1]) return this.#view!;
    const format = this.bytes > 1 ? 'rgba8unorm-srgb' : 'r8unorm';
    const usage = SAMPLED | COPY_DST | COPY_SRC;
    const texture = (this.#texture = this.resources.texture({ label: 'atlas', size, format, usage }));
    if (old) {
      this.resources.submit((encoder) => encoder.copyTextureToTexture({ texture: old }, { texture }, [old.width, old.height]));
      this.resources.release(old);
    }
    return (this.#view = texture.createView());
  }

  /** Reading a canvas and writing a texture cost much for each call, so rects that stand side by side share one. */
  upload(): void {
    const rects = [...this.#unsent.keys()].sort((a, b) => a.y - b.y || a.x - b.x);
    for (let start = 0, end = 0; start < rects.length; start = end) {
      const { x, y } = rects[start];
      let [width, height] = [0, 0];
      for (let rect; (rect = rects[end])?.y === y && rect.x === x + width && width + rect.width <= CANVAS_SIDE; end++) {
        width += rect.width;
        height = Math.max(height, rect.height);
      }
      this.#send(rects.slice(start, end), width, height);
    }
    this.#unsent.clear();
  }

  #send(rects: PackedRect[], width: number, height: number): void {
    const { x, y } = rects[0];
    canvas ??= new OffscreenCanvas(CANVAS_SIDE, CANVAS_SIDE).getContext('2d', { willReadFrequently: true })!;
    canvas.resetTransform();
    canvas.clearRect(0, 0, width, height);
    for (const rect of rects) this.#unsent.get(rect)!(canvas, rect.x - x);
    const texels = (this.bytes > 1 ? colorTexels : alphaTexels)(canvas.getImageData(0, 0, width, height));
    const destination = { texture: this.view && this.#texture!, origin: [x, y] };
    this.resources.device.queue.writeTexture(destination, texels, { bytesPerRow: width * this.bytes }, [width, height]);
    this.resources.uploaded += texels.length;
  }
}
