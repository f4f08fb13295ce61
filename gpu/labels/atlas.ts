// One texture that holds many small pictures, so that they never split a draw. It grows as needed.
import { Shelves, type Spot } from '../../src/labels/shelves.js';
import { FRAGMENT } from '../memory/bindings.js';
import type { Resources } from '../memory/resources.js';
import type { Renderer } from '../renderer.js';
import type { ChunkBinding } from '../translucent/chunk.js';

/** WebGPU's default limit. */
const LARGEST_SIDE = 8192;

let easel: OffscreenCanvasRenderingContext2D | undefined;

/** The straight RGBA of what `paint` draws on a clear canvas. */
export function painted(
  width: number,
  height: number,
  paint: (context: OffscreenCanvasRenderingContext2D) => void,
): Uint8ClampedArray {
  easel ??= new OffscreenCanvas(1024, 1024).getContext('2d', { willReadFrequently: true })!;
  easel.resetTransform();
  easel.clearRect(0, 0, width, height);
  paint(easel);
  return easel.getImageData(0, 0, width, height).data;
}

export class Atlas {
  private readonly shelves = new Shelves();
  private texture?: GPUTexture;
  private held?: GPUTextureView;
  private readonly unsent = new Map<Spot, Uint8Array<ArrayBuffer>>();

  /** It holds premultiplied colour in 4 bytes a texel, or only alpha in 1. */
  constructor(
    private readonly resources: Resources,
    private readonly bytes: 1 | 4,
  ) {}

  /** Undefined if it would have to grow past `side`. */
  take(width: number, height: number, side = LARGEST_SIDE): Spot | undefined {
    const { shelves } = this;
    for (;;) {
      const spot = shelves.take(width, height);
      if (spot) return spot;
      const shorter = shelves.width < width || shelves.width <= shelves.height ? 'width' : 'height';
      if (shelves[shorter] >= side) return;
      shelves[shorter] = Math.min(Math.ceil(shelves[shorter] / 50 + 1) * 56, LARGEST_SIDE);
    }
  }

  /** From straight RGBA. */
  write(spot: Spot, pixels: Uint8ClampedArray): void {
    const texels = new Uint8Array((pixels.length / 4) * this.bytes);
    if (this.bytes === 1) for (let at = 0; at < texels.length; at++) texels[at] = pixels[at * 4 + 3];
    else
      for (let at = 0; at < texels.length; at++)
        texels[at] = (at & 3) === 3 ? pixels[at] : (pixels[at] * pixels[at | 3]) / 255 + 0.5;
    this.unsent.set(spot, texels);
    this.resources.unsent.add(this);
  }

  free(spot: Spot): void {
    this.shelves.giveBack(spot);
    this.unsent.delete(spot);
    if (!this.shelves.empty) return;
    this.shelves.width = this.shelves.height = 0;
    this.resources.release(this.texture);
    this.texture = undefined;
  }

  /** Read it while encoding. */
  get view(): GPUTextureView {
    const { resources, bytes, texture: old } = this;
    const size = [this.shelves.width || 1, this.shelves.height || 1];
    if (old?.width === size[0] && old.height === size[1]) return this.held!;
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST | GPUTextureUsage.COPY_SRC;
    const texture = (this.texture = resources.texture(
      { label: 'atlas', size, format: bytes > 1 ? 'rgba8unorm' : 'r8unorm', usage },
      bytes,
    ));
    if (old) {
      const encoder = resources.device.createCommandEncoder();
      encoder.copyTextureToTexture({ texture: old }, { texture }, [old.width, old.height]);
      resources.device.queue.submit([encoder.finish()]);
      resources.release(old);
    }
    return (this.held = texture.createView());
  }

  upload(): void {
    for (const [{ x, y, width, height }, texels] of this.unsent) {
      const destination = { texture: this.view && this.texture!, origin: [x, y] };
      this.resources.device.queue.writeTexture(destination, texels, { bytesPerRow: width * this.bytes }, [width, height]);
      this.resources.uploaded += texels.length;
    }
    this.unsent.clear();
  }
}

export const atlasBinding = (name: string, atlasOf: (renderer: Renderer) => Atlas): ChunkBinding => ({
  declaration: `var ${name}: texture_2d<f32>`,
  entry: { visibility: FRAGMENT, texture: {} },
  bound: (renderer) => atlasOf(renderer).view,
});
