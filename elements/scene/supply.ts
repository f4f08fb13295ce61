// Keeps a connected scene supplied with a renderer, through lost devices and lack of GPU memory.
import { acquireGpu } from '../../gpu/device.js';
import { Renderer } from '../../gpu/renderer.js';
import { messageOf } from '../../src/message.js';
import { reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';

/** A device that cannot be had just after a loss is asked for again, this long after at first, and then less and less often. */
const RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;
const MOST_SHORTAGES = 5;

export class Supply {
  renderer?: Renderer;
  context?: GPUCanvasContext;
  /** Why there is no WebGPU. */
  failure?: Error;
  /** That of the drawing buffer, which is halved for lack of memory. */
  scale = 1;
  #budget = Infinity;
  #shortages = 0;
  readonly #host: SceneHost;
  readonly #signal: AbortSignal;
  readonly #changed: () => void;

  /** It lasts until `signal` aborts. `changed` hears of each change to `renderer` or `failure`. */
  constructor(host: SceneHost, signal: AbortSignal, changed: () => void) {
    this.#host = host;
    this.#signal = signal;
    this.#changed = changed;
    signal.addEventListener('abort', () => this.#close());
    void this.#start();
  }

  async #start(retryMs = 0): Promise<void> {
    const signal = this.#signal;
    try {
      const gpu = await acquireGpu();
      if (signal.aborted) return;
      const lost = (): void => {
        this.#close();
        void this.#start(RETRY_MS);
      };
      this.#open(() => new Renderer(gpu, this.#host.store, this.#host.features));
      gpu.events.addEventListener('lost', lost, { once: true, signal });
    } catch (error) {
      if (signal.aborted) return;
      this.#fail(messageOf(error));
      if (retryMs) setTimeout(() => signal.aborted || this.#start(Math.min(retryMs * 2, LONGEST_RETRY_MS)), retryMs);
    }
  }

  #open(make: () => Renderer): void {
    const renderer = make();
    const { gpu, resources } = renderer;
    this.context = this.#host.canvas.getContext('webgpu')!;
    this.context.configure({ device: gpu.device, format: gpu.format, alphaMode: 'premultiplied' });
    this.renderer = renderer;
    renderer.budget = this.#budget;
    renderer.onRowError = (row, error) => reportError(this.#host.elementOf(row) ?? this.#host.scene, error);
    renderer.onWork = (work) => this.#host.track(work);
    resources.onShortage = (bulky) => renderer === this.renderer && this.#economise(bulky, resources.bulk) && this.#open(make);
    this.failure = undefined;
    this.#changed();
  }

  /** One missing buffer voids every frame, so it starts afresh, with half as much of what there was no room for. False if it gives up. */
  #economise(bulky: boolean, bulk: number): boolean {
    if (bulky) this.#budget = bulk / 2;
    else this.scale /= 2;
    this.#close();
    if (++this.#shortages > MOST_SHORTAGES) this.#fail('The GPU is out of memory.');
    else reportError(this.#host.scene, `the GPU is out of memory, so ${bulky ? 'less is drawn' : 'the resolution is halved'}`);
    return !this.failure;
  }

  #fail(message: string): void {
    this.failure = new Error(message);
    this.#changed();
  }

  #close(): void {
    this.renderer?.destroy();
    this.context?.unconfigure();
    this.renderer = undefined;
    this.#changed();
  }
}
