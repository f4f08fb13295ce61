// Puts a scene on its canvas: holds the renderer, follows the size, and draws only when something has changed.
import { acquireGpu } from '../../gpu/device.js';
import type { Frame, FrameRequest } from '../../gpu/frame.js';
import type { Renderer } from '../../gpu/renderer.js';
import type { View } from '../../src/camera/view.js';
import type { Vec2 } from '../../src/math/types.js';
import { emit, messageOf, reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import { LARGEST_TEXTURE, scaledToFit } from '../core/picture.js';
import { NO_STATS, type Stats, statsOf } from './stats.js';

export interface StageSettings extends Pick<FrameRequest, 'background' | 'samples' | 'environment'> {
  readonly pixelRatio: number | null;
  readonly resolution: Vec2 | null;
}

export interface StageOwner {
  settings(): StageSettings;
  /** WebGPU has turned out to be missing, or is back. */
  failed(): void;
}

/** Frames closer than this are taken to be an animation. */
const ANIMATION_MS = 50;
/** Animation frames stop in a background tab; this long after, a timer draws for those who wait. */
const STALLED_MS = 250;
/** A device that cannot be had just after a loss is asked for again, this long after at first, and then less and less often. */
const RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;
const MOST_SHORTAGES = 5;

const sizeKey = ({ width, height }: SceneHost['size']): string => `${width} ${height} ${devicePixelRatio}`;

export class Stage {
  renderer?: Renderer;
  stats: Stats = NO_STATS;
  /** Why there is no WebGPU. */
  failure?: Error;
  private context?: GPUCanvasContext;
  /** Lasts while the scene is connected. */
  private session?: AbortController;
  /** What it has given up in this session for lack of GPU memory: `scale` is that of the drawing buffer. */
  private thrift = { shortages: 0, budget: Infinity, scale: 1 };
  private dirty = true;
  private drawnSize = '';
  private onScreen = true;
  private animationFrame = 0;
  private timer = 0;
  private announcedFrames = 0;
  private lastFrameTime = -Infinity;
  private waiting: { resolve(): void; reject(error: Error): void }[] = [];

  constructor(
    private readonly host: SceneHost,
    private readonly owner: StageOwner,
  ) {}

  connect(): void {
    if (this.session) return;
    const { signal } = (this.session = new AbortController());
    const { canvas, probes } = this.host;
    this.thrift = { shortages: 0, budget: Infinity, scale: 1 };
    const resizes = new ResizeObserver((entries) => {
      const { width, height } = entries.at(-1)!.contentRect;
      this.host.observedSize = { width, height };
      probes.reread();
      if (this.drawnSize === sizeKey({ width, height })) return;
      this.requestFrame();
      // Waiting would show a stretched picture for a frame. The page hears of it later: it may not resize things from in here.
      if (this.onScreen) this.tryToDraw(performance.now());
    });
    const sightings = new IntersectionObserver((entries) => {
      this.onScreen = entries.at(-1)!.isIntersecting;
      if (this.dirty) this.schedule();
    });
    resizes.observe(canvas);
    sightings.observe(canvas);
    signal.addEventListener('abort', () => [resizes, sightings].forEach((observer) => observer.disconnect()));
    this.followPixelRatio(signal);
    void this.start(signal);
  }

  disconnect(): void {
    this.session?.abort();
    this.session = undefined;
    this.stop();
    this.settle();
  }

  private followPixelRatio(signal: AbortSignal): void {
    const changed = (): void => {
      this.followPixelRatio(signal);
      this.requestFrame();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, { once: true, signal });
  }

  private async start(signal: AbortSignal, retryMs = 0): Promise<void> {
    try {
      // The renderer downloads while the browser finds a device. It is asked for first, as that search may block.
      const [{ Renderer }] = await Promise.all([import('../../gpu/renderer.js'), acquireGpu()]);
      // That device may have been lost during the download, with nobody listening yet.
      const gpu = await acquireGpu();
      if (signal.aborted) return;
      const lost = (): void => {
        this.stop();
        void this.start(signal, RETRY_MS);
      };
      this.open(() => new Renderer(gpu, this.host.store));
      gpu.events.addEventListener('lost', lost, { once: true, signal });
    } catch (error) {
      if (signal.aborted) return;
      this.fail(messageOf(error));
      if (retryMs) setTimeout(() => signal.aborted || this.start(signal, Math.min(retryMs * 2, LONGEST_RETRY_MS)), retryMs);
    }
  }

  private open(make: () => Renderer): void {
    const { host } = this;
    const renderer = make();
    const { gpu, resources } = renderer;
    this.context = host.canvas.getContext('webgpu')!;
    this.context.configure({ device: gpu.device, format: gpu.format, alphaMode: 'premultiplied' });
    this.renderer = renderer;
    renderer.budget = this.thrift.budget;
    renderer.onRowError = (row, error) => reportError(host.elementOf(row) ?? host.scene, error);
    renderer.onWork = (work) => host.track(work);
    resources.onShortage = (bulky) => renderer === this.renderer && this.economise(bulky, resources.bulk) && this.open(make);
    if (this.failure) this.owner.failed();
    this.failure = undefined;
    this.requestFrame();
  }

  /** One missing buffer voids every frame, so it starts afresh, with half as much of what there was no room for. False if it gives up. */
  private economise(bulky: boolean, bulk: number): boolean {
    const { thrift } = this;
    if (bulky) thrift.budget = bulk / 2;
    else thrift.scale /= 2;
    this.stop();
    if (++thrift.shortages > MOST_SHORTAGES) this.fail('The GPU is out of memory.');
    else reportError(this.host.scene, `the GPU is out of memory, so ${bulky ? 'less is drawn' : 'the resolution is halved'}`);
    return !this.failure;
  }

  private fail(message: string): void {
    this.failure = new Error(message);
    this.owner.failed();
    this.settle();
  }

  private stop(): void {
    this.renderer?.destroy();
    this.context?.unconfigure();
    this.renderer = undefined;
    this.stats = { ...NO_STATS, frames: this.stats.frames };
  }

  requestFrame(): void {
    this.dirty = true;
    this.schedule();
  }

  private schedule(): void {
    if (!this.renderer) return;
    this.animationFrame ||= requestAnimationFrame((time) => this.tick(time));
    if (this.waiting.length) this.timer ||= window.setTimeout(() => this.tick(performance.now()), STALLED_MS);
  }

  private tick(time: number): void {
    cancelAnimationFrame(this.animationFrame);
    clearTimeout(this.timer);
    this.animationFrame = this.timer = 0;
    if (this.dirty && (this.onScreen || this.waiting.length)) {
      // A page's own frame callback may run just after ours. Staying in the queue draws its changes at full rate.
      if (time - this.lastFrameTime < ANIMATION_MS) this.schedule();
      this.tryToDraw(time);
    } else if (this.dirty && this.host.hasPainters()) this.renderer?.sync();
    const waiting = this.waiting.length;
    if (this.announcedFrames !== this.stats.frames) {
      this.announcedFrames = this.stats.frames;
      emit(this.host.scene, 'd3-render', this.stats);
    }
    this.settle(waiting);
  }

  /** Draws the scene as it stands into any texture. */
  render(view: View, target: GPUTexture, time: number, settings = this.owner.settings()): Frame {
    const { background, samples, environment } = settings;
    this.renderer!.lighting.authored = this.host.lights.size > 0;
    const { pole } = this.host.camera;
    const final = this.waiting.length > 0;
    return this.renderer!.render({ view, pole, target, background, samples, environment, time: time / 1000, final });
  }

  /** A frame that throws, as when the page runs out of memory, must not leave `whenRendered` waiting. */
  private tryToDraw(time: number): void {
    try {
      this.draw(time);
    } catch (error) {
      reportError(this.host.scene, `a frame could not be drawn: ${messageOf(error)}`);
    }
  }

  private draw(time: number): void {
    const { host, renderer } = this;
    if (!renderer) return;
    const { size, canvas } = host;
    let again = false;
    for (const hook of host.beforeFrame) again = hook(time) || again;
    const view = host.view(size);
    if (!host.hasPainters()) return;
    const settings = this.owner.settings();
    const { resolution, pixelRatio } = settings;
    this.dirty = false;
    this.drawnSize = sizeKey(size);
    if (size.width && size.height) {
      const ratio = Math.min(devicePixelRatio, pixelRatio ?? Infinity);
      const [across, down] = (resolution ?? [size.width * ratio, size.height * ratio]).map((side) => side * this.thrift.scale);
      const [width, height] = scaledToFit(across, down, LARGEST_TEXTURE);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const frame = this.render(view, this.context!.getCurrentTexture(), time, settings);
      again ||= frame.animating;
      this.lastFrameTime = time;
      this.stats = statsOf(host.store, view, this.stats.frames + 1, frame.drawCalls, renderer.resources.bytes);
      for (const hook of host.afterFrame) hook(view);
    } else renderer.sync();
    if (again) this.requestFrame();
  }

  /** Lets go of the first of those who wait, unless a device or loads are still to come. */
  private settle(count = Infinity): void {
    if (this.session && !this.failure && (!this.renderer || this.host.loads.size)) return;
    for (const { resolve, reject } of this.waiting.splice(0, count)) {
      if (this.failure) reject(this.failure);
      else resolve();
    }
  }

  whenRendered(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      if (this.failure || !this.session) return this.settle();
      this.host.probes.reread();
      this.host.placement.readWrappers();
      const { width, height } = this.host.size;
      if (this.drawnSize !== sizeKey({ width, height })) this.dirty = true;
      this.schedule();
    });
  }
}
