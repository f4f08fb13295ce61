// Keeps the renderer that a connected scene's views share, through lost devices and lack of GPU memory.
import { acquireGpu, type Gpu } from '../../gpu/device.js';
import { Renderer } from '../../gpu/renderer.js';
import { messageOf } from '../../src/message.js';
import { reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';

/** A device that cannot be had just after a loss is asked for again, this long after at first, and then less and less often. */
const RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;
const MAX_SHORTAGES = 5;

export class RendererManager {
  /** Undefined while there is no device. */
  current?: Renderer;
  /** Why there is no WebGPU. */
  failure?: Error;
  /** The scale of the drawing buffer, which is halved when the GPU cannot cope. */
  scale = 1;
  #budget = Infinity;
  #shortages = 0;
  /** Since a device was last lost: no frame has been submitted yet, or the first has not yet finished. */
  #recovery?: 'waiting' | 'drawing';

  /** It lasts until `signal` aborts. */
  constructor(
    readonly host: SceneHost,
    readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => {
      host.rendering = undefined;
      this.#close();
    });
    void this.#start();
  }

  async #start(retryMs = 0): Promise<void> {
    const { signal } = this;
    try {
      const gpu = await acquireGpu();
      if (signal.aborted) return;
      this.#open(gpu);
      gpu.events.addEventListener('lost', () => this.#lost(), { once: true, signal });
    } catch (error) {
      if (signal.aborted) return;
      this.#fail(messageOf(error));
      if (retryMs) setTimeout(() => signal.aborted || this.#start(Math.min(retryMs * 2, LONGEST_RETRY_MS)), retryMs);
    }
  }

  #open(gpu: Gpu): void {
    const { store, features } = this.host;
    const renderer = new Renderer(gpu, store, features);
    renderer.budget = this.#budget;
    renderer.onError = (row, error) => reportError(this.host.elementOf(row) ?? this.host.scene, error);
    renderer.resources.onShortage = (forContent) => renderer === this.current && this.#outOfMemory(renderer, forContent);
    this.current = renderer;
    this.failure = undefined;
    this.#changed();
  }

  /** Call it after each frame. */
  submitted(): void {
    const { current } = this;
    if (this.#recovery !== 'waiting') return;
    this.#recovery = 'drawing';
    // A lost device answers too, but only after saying that it is lost.
    const finished = (): void => void setTimeout(() => current === this.current && (this.#recovery = undefined));
    current!.gpu.device.queue.onSubmittedWorkDone().then(finished, () => {});
  }

  #lost(): void {
    this.#close();
    // The frame that followed the last loss has caused another, as it would every time.
    if (this.#recovery === 'drawing') {
      this.scale /= 2;
      reportError(this.host.scene, 'the GPU was lost twice on one frame, so the resolution is halved');
    }
    this.#recovery = 'waiting';
    void this.#start(RETRY_MS);
  }

  /** One missing buffer voids every frame, so it starts afresh, with half as much of what there was no room for. */
  #outOfMemory({ gpu, resources }: Renderer, forContent: boolean): void {
    if (forContent) this.#budget = resources.contentBytes / 2;
    else this.scale /= 2;
    this.#close();
    if (++this.#shortages > MAX_SHORTAGES) return this.#fail('The GPU is out of memory.');
    reportError(this.host.scene, `the GPU is out of memory, so ${forContent ? 'less is drawn' : 'the resolution is halved'}`);
    this.#open(gpu);
  }

  #changed(): void {
    for (const { frameLoop } of this.host.views) frameLoop.rendererChanged();
  }

  #fail(message: string): void {
    this.failure = new Error(message);
    this.#changed();
  }

  #close(): void {
    this.current?.destroy();
    this.current = undefined;
    this.#changed();
  }
}
