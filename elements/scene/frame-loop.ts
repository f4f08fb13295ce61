// Puts a scene on its canvas: follows the size, and draws only when something has changed.
import type { FrameRequest } from '../../gpu/frame.js';
import type { Renderer } from '../../gpu/renderer.js';
import type { Viewport } from '../../gpu/viewport.js';
import type { Vec2 } from '../../src/math/types.js';
import { messageOf } from '../../src/message.js';
import { LARGEST_TEXTURE, scaledToFit } from '../../src/scene/canvas-picture.js';
import { emit, reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import { heavyDutyCode } from '../core/late-features.js';
import { auditWhileSeen } from '../styles/audits.js';
import { RendererManager } from './renderer-manager.js';
import { NO_STATS, type Stats, statsOf } from './stats.js';

export interface FrameSettings extends Omit<FrameRequest, 'view' | 'target'> {
  readonly pixelRatio: number | null;
  readonly resolution: Vec2 | null;
}

export interface FrameLoopOwner {
  settings(): FrameSettings;
  /** WebGPU has come or gone. */
  rendererChanged(): void;
}

/** Frames closer than this are taken to be an animation. */
const ANIMATION_MS = 50;
/** Animation frames stop in a background tab; this long after, a timer draws for those who wait. */
const STALLED_MS = 250;

/** Past this, sharpness is hard to see, and costs a phone its memory and battery. */
const DEFAULT_PIXEL_RATIO = 2;
/** With four samples, the fullest scene's targets take 72 bytes a pixel: 295 MB at this size. Larger canvases get one sample. */
const MAX_MULTISAMPLED_PIXELS = 2560 * 1600;

export class FrameLoop {
  stats: Stats = NO_STATS;
  /** Lasts while the scene is connected. */
  #connection?: AbortController;
  #manager?: RendererManager;
  #dirty = true;
  /** The last frame was put off until its pipelines are ready. */
  #compiling = false;
  #refinement?: ReturnType<typeof setTimeout>;
  /** The last frame's `lacking`, until it is known. */
  #lacking?: Promise<boolean>;
  #drawnSize = '';
  /** The window that it was connected in, whose frames and observers it uses. */
  #window!: SceneHost['window'];
  #animationFrame = 0;
  #timer = 0;
  #announcedFrames = 0;
  #lastFrameTime = -Infinity;
  #waiting: { resolve(): void; reject(error: Error): void }[] = [];

  constructor(
    readonly host: SceneHost,
    readonly owner: FrameLoopOwner,
  ) {}

  get renderer(): Renderer | undefined {
    return this.#manager?.current?.renderer;
  }

  get viewport(): Viewport | undefined {
    return this.#manager?.current?.viewport;
  }

  get failure(): Error | undefined {
    return this.#manager?.failure;
  }

  connect(): void {
    if (this.#connection) return;
    const { signal } = (this.#connection = new AbortController());
    const { canvas, probes } = this.host;
    const { ResizeObserver, IntersectionObserver } = (this.#window = this.host.window);
    const resizes = new ResizeObserver((entries) => {
      const { width, height } = entries.at(-1)!.contentRect;
      this.host.observedSize = { width, height };
      probes.reread();
      if (this.#drawnSize === this.#sizeKey({ width, height })) return;
      this.requestFrame();
      // Waiting would show a stretched picture for a frame. The page hears of it later: it may not resize things from in here.
      if (this.host.onScreen) this.#tryToDraw(performance.now());
    });
    const followVisibility = auditWhileSeen(this.host, signal);
    const visibility = new IntersectionObserver((entries) => {
      this.host.onScreen = entries.at(-1)!.isIntersecting;
      followVisibility();
      if (this.#dirty) this.#schedule();
    });
    resizes.observe(canvas);
    visibility.observe(canvas);
    signal.addEventListener('abort', () => [resizes, visibility].forEach((observer) => observer.disconnect()));
    this.#followPixelRatio(signal);
    this.#manager = new RendererManager(this.host, signal, () => this.#rendererChanged());
  }

  #rendererChanged(): void {
    if (!this.renderer) this.stats = { ...NO_STATS, frames: this.stats.frames };
    this.owner.rendererChanged();
    if (this.failure) this.#settle();
    else this.requestFrame();
  }

  disconnect(): void {
    if (this.#connection) this.#unschedule();
    this.#connection?.abort();
    this.#connection = undefined;
    this.#settle();
  }

  #sizeKey({ width, height }: SceneHost['size']): string {
    return `${width} ${height} ${this.#window.devicePixelRatio}`;
  }

  #followPixelRatio(signal: AbortSignal): void {
    const changed = (): void => {
      this.#followPixelRatio(signal);
      this.requestFrame();
    };
    this.#window
      .matchMedia(`(resolution: ${this.#window.devicePixelRatio}dppx)`)
      .addEventListener('change', changed, { once: true, signal });
  }

  requestFrame(): void {
    this.#dirty = true;
    this.#schedule();
  }

  #schedule(): void {
    if (!this.renderer) return;
    // Each window's clock starts when that window did.
    this.#animationFrame ||= this.#window.requestAnimationFrame((time) =>
      this.#tick(time + (this.#window.performance.timeOrigin - performance.timeOrigin)),
    );
    if (this.#waiting.length) this.#timer ||= window.setTimeout(() => this.#tick(performance.now()), STALLED_MS);
  }

  #unschedule(): void {
    this.#window.cancelAnimationFrame(this.#animationFrame);
    clearTimeout(this.#timer);
    this.#animationFrame = this.#timer = 0;
  }

  #tick(time: number): void {
    this.#unschedule();
    // Whoever starts to wait during this frame may have changed the scene too late for it.
    const waiting = this.#waiting.length;
    if (this.#dirty && (this.host.onScreen || waiting)) {
      // A page's own frame callback may run just after ours. Staying in the queue draws its changes at full rate.
      if (time - this.#lastFrameTime < ANIMATION_MS) this.#schedule();
      this.#tryToDraw(time);
    } else if (this.#dirty) this.renderer?.sync();
    if (this.#announcedFrames !== this.stats.frames) {
      this.#announcedFrames = this.stats.frames;
      emit(this.host.scene, 'd3-render', this.stats);
    }
    this.#settle(waiting);
  }

  /** All that a frame needs to know of the scene as it stands, but for its view and its target. */
  request(time: number, settings = this.owner.settings()): Omit<FrameRequest, 'view' | 'target'> {
    const { camera, lights, highlight } = this.host;
    const final = this.#waiting.length > 0;
    const noStudio = lights.size > 0;
    return { ...settings, highlight, final, noStudio, pole: camera.pole, time: time / 1000, heavyDuty: heavyDutyCode.module };
  }

  /** A frame that throws, as when the page runs out of memory, must not leave `whenRendered` waiting. */
  #tryToDraw(time: number): void {
    if (this.host.holds) return;
    try {
      this.#draw(time);
    } catch (error) {
      reportError(this.host.scene, `a frame could not be drawn: ${messageOf(error)}`);
    }
  }

  #draw(time: number): void {
    const { host } = this;
    const manager = this.#manager;
    if (!manager?.current) return;
    const { renderer, viewport, context } = manager.current;
    const { size, canvas } = host;
    let again = false;
    for (const hook of host.beforeFrame) again = hook(time) || again;
    const view = host.view(size);
    const settings = this.owner.settings();
    const { resolution, pixelRatio } = settings;
    this.#dirty = this.#compiling = false;
    this.#drawnSize = this.#sizeKey(size);
    if (size.width && size.height && (this.stats.frames || !host.cascade.withholds)) {
      const ratio = Math.min(this.#window.devicePixelRatio * (canvas.currentCSSZoom || 1), pixelRatio ?? DEFAULT_PIXEL_RATIO);
      const [across, down] = (resolution ?? [size.width * ratio, size.height * ratio]).map((side) => side * manager.scale);
      const [width, height] = scaledToFit(across, down, LARGEST_TEXTURE);
      // Resizing the canvas or taking its texture blanks it, so both wait until there is a picture to replace the old one.
      const createView = (): GPUTextureView => {
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        return context.getCurrentTexture().createView();
      };
      const samples = width * height > MAX_MULTISAMPLED_PIXELS ? 1 : settings.samples;
      const target = { width, height, createView };
      const frame = renderer.draw(viewport, { ...this.request(time, settings), samples, view, target });
      if (frame.lacksHeavyDuty) heavyDutyCode.use(host.scene, 0);
      for (const work of frame.work) host.track(work);
      clearTimeout(this.#refinement);
      if (frame.refineIn < Infinity) this.#refinement = setTimeout(() => this.requestFrame(), frame.refineIn);
      if ((this.#compiling = frame.compiling.length > 0))
        return void Promise.all(frame.compiling).then(() => this.requestFrame());
      manager.submitted();
      const lacking = (this.#lacking = frame.lacking);
      void lacking?.then((lacked) => {
        if (this.#lacking !== lacking) return;
        this.#lacking = undefined;
        if (lacked) this.requestFrame();
      });
      host.outlinedRows = frame.outlinedRows;
      again ||= frame.animating;
      this.#lastFrameTime = time;
      this.stats = statsOf(host.store, view, this.stats.frames + 1, frame.drawCalls, renderer.resources.bytes);
      for (const hook of host.afterFrame) hook(view);
    } else renderer.sync();
    if (again) this.requestFrame();
  }

  /** Lets go of the first of those who wait, unless a device, pipelines or loads are still to come. */
  #settle(count = Infinity): void {
    if (this.#connection && !this.failure && (!this.renderer || this.#compiling || this.host.loads.size)) return;
    for (const { resolve, reject } of this.#waiting.splice(0, count)) {
      if (this.failure) reject(this.failure);
      else if (this.#lacking) this.#lacking.then((lacked) => (lacked ? this.whenRendered() : undefined)).then(resolve, reject);
      else resolve();
    }
  }

  whenRendered(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      if (this.failure || !this.#connection) return this.#settle();
      this.host.probes.reread();
      this.host.cascade.audit(true);
      const { width, height } = this.host.size;
      if (this.#drawnSize !== this.#sizeKey({ width, height })) this.#dirty = true;
      this.#schedule();
    });
  }
}
