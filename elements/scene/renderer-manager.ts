// Keeps the renderer that a connected scene's views share, through lost devices and lack of GPU memory. Without WebGPU, it is the fallback.
import { acquireGpu, type Gpu } from '../../gpu/device.js';
import type { Frame } from '../../gpu/frame.js';
import { Renderer } from '../../gpu/renderer.js';
import { CUSTOM } from '../../gpu/surfaces/surface.wgsl.js';
import { lazyImport } from '../../src/lazy-import.js';
import { messageOf } from '../../src/message.js';
import { reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import type { Fallback } from './fallback.js';

const importFallback = lazyImport('WebGL fallback', () => import('./fallback.js'));

/** A device that cannot be had just after a loss is asked for again, this long after at first, and then less and less often. */
const RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;
const MAX_SHORTAGES = 5;

export class RendererManager {
  /** Undefined while there is no device. */
  current?: Renderer;
  /** Set only while `current` is not. @internal */
  fallback?: Fallback;
  /** Why there is neither. */
  failure?: Error;
  /** The scale of the drawing buffer, which is halved when the GPU cannot cope. */
  scale = 1;
  #budget = Infinity;
  #shortages = 0;
  /** Since a device was last lost: no frame has been submitted yet, or the first has not yet finished. */
  #recovery?: 'waiting' | 'drawing';
  /** Ends the listeners and the retries of one `start`. */
  #attempt?: AbortController;

  /** It lasts until `signal` aborts. */
  constructor(
    readonly host: SceneHost,
    signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => {
      host.rendering = undefined;
      this.#attempt!.abort();
      this.#close();
    });
    void this.start();
  }

  /** Opens the best renderer that the scene allows. `refusal` says why WebGPU will not do. */
  async start(retryMs = 0, refusal?: string): Promise<void> {
    this.#attempt?.abort();
    const { signal } = (this.#attempt = new AbortController());
    const allows = (name: string): boolean => (this.host.scene.parsed.renderer ?? name) === name;
    const watch = ({ events }: { events: EventTarget }): void =>
      events.addEventListener('lost', () => this.#lost(), { once: true, signal });
    const reasons = refusal ? [refusal] : [];
    const note = (error: unknown): undefined => void reasons.push(messageOf(error));
    if (!retryMs) this.failure = undefined;
    if (this.current || !allows('webgl')) this.#close();
    const kept = this.fallback;
    if (kept) watch(kept.gl);
    const gpu = allows('webgpu') && !refusal && (await acquireGpu().catch(note));
    const code = !gpu && allows('webgl') && (await importFallback().catch(note));
    if (signal.aborted) return;
    if (gpu) {
      this.#open(gpu);
      return watch(gpu);
    }
    try {
      if (code && !kept) watch((this.fallback = new code.Fallback(this.host, reasons.join(' '))).gl);
    } catch (error) {
      note(error);
    }
    this.failure = this.fallback ? undefined : new Error(reasons.join(' ') || 'It has no renderer.');
    if (!kept) this.#changed();
    if (retryMs && (this.failure || this.#recovery))
      setTimeout(() => signal.aborted || this.start(Math.min(retryMs * 2, LONGEST_RETRY_MS)), retryMs);
  }

  #open(gpu: Gpu): void {
    const { store, features } = this.host;
    this.#close();
    const renderer = new Renderer(gpu, store, features);
    renderer.budget = this.#budget;
    renderer.onError = (row, error) => reportError(this.host.elementOf(row) ?? this.host.scene, error);
    renderer.resources.onShortage = (forContent) => renderer === this.current && this.#outOfMemory(renderer, forContent);
    this.current = renderer;
    this.failure = undefined;
    this.#changed();
  }

  /** Call it after each frame of WebGPU's. */
  submitted({ refusals }: Frame): void {
    const { current } = this;
    // With no surfaces there is no scene to speak of, unless a page's own material is to blame.
    const refusal = refusals.find((message) => message.includes('for surfaces:'));
    if (refusal && !(current!.scene.materials.features & CUSTOM) && !this.host.scene.parsed.renderer)
      void this.start(0, `${refusal}.`);
    if (this.#recovery !== 'waiting') return;
    this.#recovery = 'drawing';
    // A lost device answers too, but only after saying that it is lost.
    const finished = (): void => void setTimeout(() => current === this.current && (this.#recovery = undefined));
    current!.gpu.device.queue.onSubmittedWorkDone().then(finished, () => {});
  }

  #lost(): void {
    const hadGpu = this.current;
    this.#close();
    // The frame that followed the last loss has caused another, as it would every time.
    if (this.#recovery === 'drawing') {
      this.scale /= 2;
      reportError(this.host.scene, 'the GPU was lost twice on one frame, so the resolution is halved');
    }
    if (hadGpu) this.#recovery = 'waiting';
    void this.start(RETRY_MS);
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
    (this.current ?? this.fallback)?.destroy();
    this.current = this.fallback = undefined;
    this.#changed();
  }
}
