// One texture that holds many small pictures, so that they never split a draw. It grows as needed.
import { ShelfPacker, type PackedRect } from '../../src/labels/shelf-packer.js';
import type { Context2D } from '../../src/labels/text.js';
import { FRAGMENT } from '../memory/bindings.js';
import type { Resources } from '../memory/resources.js';
import type { Renderer } from '../renderer.js';
import type { ChunkBinding } from '../translucent/chunk.js';

/** WebGPU's default limit. */
const LARGEST_SIDE = 8192;

/** No picture is larger. */
const EASEL_SIDE = 1024;

/** Draws a picture on a clear canvas, within its spot's size, with its corner at `left` and 0. */
type Paint = (context: Context2D, left: number) => void;

let easel: Context2D | undefined;

function texelsOf({ data }: ImageData, bytes: number): Uint8Array<ArrayBuffer> {
  const texels = new Uint8Array((data.length / 4) * bytes);
  if (bytes === 1) for (let at = 0; at < texels.length; at++) texels[at] = data[at * 4 + 3];
  else for (let at = 0; at < texels.length; at++) texels[at] = (at & 3) === 3 ? data[at] : (data[at] * data[at | 3]) / 255 + 0.5;
  return texels;
}

export class Atlas {
  readonly #shelves = new ShelfPacker();
  #texture?: GPUTexture;
  #held?: GPUTextureView;
  readonly #unsent = new Map<PackedRect, Paint>();
  readonly #resources: Resources;
  readonly #bytes: 1 | 4;

  /** It holds premultiplied colour in 4 bytes a texel, or only alpha in 1. */
  constructor(resources: Resources, bytes: 1 | 4) {
    this.#resources = resources;
    this.#bytes = bytes;
  }

  /** Undefined if it would have to grow past `side`. */
  take(width: number, height: number, side = LARGEST_SIDE): PackedRect | undefined {
    const shelves = this.#shelves;
    for (;;) {
      const spot = shelves.allocate(width, height);
      if (spot) return spot;
      const shorter = shelves.width < width || shelves.width <= shelves.height ? 'width' : 'height';
      if (shelves[shorter] >= side) return;
      shelves[shorter] = Math.min(Math.ceil(shelves[shorter] / 50 + 1) * 56, LARGEST_SIDE);
    }
  }

  /** `paint` is called when the frame uploads. */
  write(spot: PackedRect, paint: Paint): void {
    this.#unsent.set(spot, paint);
    this.#resources.unsent.add(this);
  }

  free(spot: PackedRect): void {
    this.#shelves.free(spot);
    this.#unsent.delete(spot);
    if (!this.#shelves.empty) return;
    this.#shelves.width = this.#shelves.height = 0;
    this.#resources.release(this.#texture);
    this.#texture = undefined;
  }

  /** Read it while encoding. */
  get view(): GPUTextureView {
    const old = this.#texture;
    const size = [this.#shelves.width || 1, this.#shelves.height || 1];
    if (old?.width === size[0] && old.height === size[1]) return this.#held!;
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC;
    const texture = (this.#texture = this.#resources.texture(
      { label: 'atlas', size, format: this.#bytes > 1 ? 'rgba8unorm' : 'r8unorm', usage },
      this.#bytes,
    ));
    if (old) {
      const encoder = this.#resources.device.createCommandEncoder();
      encoder.copyTextureToTexture({ texture: old }, { texture }, [old.width, old.height]);
      this.#resources.device.queue.submit([encoder.finish()]);
      this.#resources.release(old);
    }
    return (this.#held = texture.createView());
  }

  /** Reading a canvas and writing a texture cost much for each call, so spots that stand side by side share one. */
  upload(): void {
    const spots = [...this.#unsent.keys()].sort((a, b) => a.y - b.y || a.x - b.x);
    for (let start = 0, end = 0; start < spots.length; start = end) {
      const { x, y } = spots[start];
      let [width, height] = [0, 0];
      for (let spot; (spot = spots[end])?.y === y && spot.x === x + width && width + spot.width <= EASEL_SIDE; end++) {
        width += spot.width;
        height = Math.max(height, spot.height);
      }
      this.#send(spots.slice(start, end), width, height);
    }
    this.#unsent.clear();
  }

  #send(spots: PackedRect[], width: number, height: number): void {
    const { x, y } = spots[0];
    easel ??= new OffscreenCanvas(EASEL_SIDE, EASEL_SIDE).getContext('2d', { willReadFrequently: true })!;
    easel.resetTransform();
    easel.clearRect(0, 0, width, height);
    for (const spot of spots) this.#unsent.get(spot)!(easel, spot.x - x);
    const texels = texelsOf(easel.getImageData(0, 0, width, height), this.#bytes);
    const destination = { texture: this.view && this.#texture!, origin: [x, y] };
    this.#resources.device.queue.writeTexture(destination, texels, { bytesPerRow: width * this.#bytes }, [width, height]);
    this.#resources.uploaded += texels.length;
  }
}

export const atlasBinding = (name: string, atlasOf: (renderer: Renderer) => Atlas): ChunkBinding => ({
  declaration: () => `var ${name}: texture_2d<f32>`,
  entry: () => ({ visibility: FRAGMENT, texture: {} }),
  bound: (renderer) => atlasOf(renderer).view,
});
