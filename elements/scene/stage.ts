// Puts a scene on its canvas: follows the size, and draws only when something has changed.
import type { Frame, FrameRequest } from '../../gpu/frame.js';
import type { Renderer } from '../../gpu/renderer.js';
import type { View } from '../../src/camera/view.js';
import type { Vec2 } from '../../src/math/types.js';
import { messageOf } from '../../src/message.js';
import { emit, reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import { LARGEST_TEXTURE, scaledToFit } from '../core/picture-size.js';
import { NO_STATS, type Stats, statsOf } from './stats.js';
import { Supply } from './supply.js';

export interface StageSettings extends Pick<FrameRequest, 'background' | 'samples' | 'environment'> {
  readonly pixelRatio: number | null;
  readonly resolution: Vec2 | null;
}

export interface StageOwner {
  settings(): StageSettings;
  /** WebGPU has come or gone. */
  supplied(): void;
}

/** Frames closer than this are taken to be an animation. */
const ANIMATION_MS = 50;
/** Animation frames stop in a background tab; this long after, a timer draws for those who wait. */
const STALLED_MS = 250;

const sizeKey = ({ width, height }: SceneHost['size']): string => `${width} ${height} ${devicePixelRatio}`;

export class Stage {
  stats: Stats = NO_STATS;
  /** Lasts while the scene is connected. */
  #session?: AbortController;
  #supply?: Supply;
  #dirty = true;
  #drawnSize = '';
  #onScreen = true;
  #animationFrame = 0;
  #timer = 0;
  #announcedFrames = 0;
  #lastFrameTime = -Infinity;
  #waiting: { resolve(): void; reject(error: Error): void }[] = [];
  readonly #host: SceneHost;
  readonly #owner: StageOwner;

  constructor(host: SceneHost, owner: StageOwner) {
    this.#host = host;
    this.#owner = owner;
  }

  get renderer(): Renderer | undefined {
    return this.#supply?.renderer;
  }

  get failure(): Error | undefined {
    return this.#supply?.failure;
  }

  connect(): void {
    if (this.#session) return;
    const { signal } = (this.#session = new AbortController());
    const { canvas, probes } = this.#host;
    const resizes = new ResizeObserver((entries) => {
      const { width, height } = entries.at(-1)!.contentRect;
      this.#host.observedSize = { width, height };
      probes.reread();
      if (this.#drawnSize === sizeKey({ width, height })) return;
      this.requestFrame();
      // Waiting would show a stretched picture for a frame. The page hears of it later: it may not resize things from in here.
      if (this.#onScreen) this.#tryToDraw(performance.now());
    });
    const sightings = new IntersectionObserver((entries) => {
      this.#onScreen = entries.at(-1)!.isIntersecting;
      if (this.#dirty) this.#schedule();
    });
    resizes.observe(canvas);
    sightings.observe(canvas);
    signal.addEventListener('abort', () => [resizes, sightings].forEach((observer) => observer.disconnect()));
    this.#followPixelRatio(signal);
    this.#supply = new Supply(this.#host, signal, () => this.#supplied());
  }

  #supplied(): void {
    if (!this.renderer) this.stats = { ...NO_STATS, frames: this.stats.frames };
    this.#owner.supplied();
    if (this.failure) this.#settle();
    else this.requestFrame();
  }

  disconnect(): void {
    this.#session?.abort();
    this.#session = undefined;
    this.#settle();
  }

  #followPixelRatio(signal: AbortSignal): void {
    const changed = (): void => {
      this.#followPixelRatio(signal);
      this.requestFrame();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener('change', changed, { once: true, signal });
  }

  requestFrame(): void {
    this.#dirty = true;
    this.#schedule();
  }

  #schedule(): void {
    if (!this.renderer) return;
    this.#animationFrame ||= requestAnimationFrame((time) => this.#tick(time));
    if (this.#waiting.length) this.#timer ||= window.setTimeout(() => this.#tick(performance.now()), STALLED_MS);
  }

  #tick(time: number): void {
    cancelAnimationFrame(this.#animationFrame);
    clearTimeout(this.#timer);
    this.#animationFrame = this.#timer = 0;
    if (this.#dirty && (this.#onScreen || this.#waiting.length)) {
      // A page's own frame callback may run just after ours. Staying in the queue draws its changes at full rate.
      if (time - this.#lastFrameTime < ANIMATION_MS) this.#schedule();
      this.#tryToDraw(time);
    } else if (this.#dirty) this.renderer?.sync();
    const waiting = this.#waiting.length;
    if (this.#announcedFrames !== this.stats.frames) {
      this.#announcedFrames = this.stats.frames;
      emit(this.#host.scene, 'd3-render', this.stats);
    }
    this.#settle(waiting);
  }

  /** Draws the scene as it stands into any texture. */
  render(view: View, target: GPUTexture, time: number, settings = this.#owner.settings()): Frame {
    const { background, samples, environment } = settings;
    this.renderer!.lighting.authored = this.#host.lights.size > 0;
    const { pole } = this.#host.camera;
    const final = this.#waiting.length > 0;
    return this.renderer!.render({ view, pole, target, background, samples, environment, time: time / 1000, final });
  }

  /** A frame that throws, as when the page runs out of memory, must not leave `whenRendered` waiting. */
  #tryToDraw(time: number): void {
    try {
      this.#draw(time);
    } catch (error) {
      reportError(this.#host.scene, `a frame could not be drawn: ${messageOf(error)}`);
    }
  }

  #draw(time: number): void {
    const { renderer } = this;
    const host = this.#host;
    if (!renderer) return;
    const { size, canvas } = host;
    let again = false;
    for (const hook of host.beforeFrame) again = hook(time) || again;
    const view = host.view(size);
    const settings = this.#owner.settings();
    const { resolution, pixelRatio } = settings;
    this.#dirty = false;
    this.#drawnSize = sizeKey(size);
    if (size.width && size.height) {
      const ratio = Math.min(devicePixelRatio * (canvas.currentCSSZoom || 1), pixelRatio ?? Infinity);
      const [across, down] = (resolution ?? [size.width * ratio, size.height * ratio]).map((side) => side * this.#supply!.scale);
      const [width, height] = scaledToFit(across, down, LARGEST_TEXTURE);
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      const frame = this.render(view, this.#supply!.context!.getCurrentTexture(), time, settings);
      again ||= frame.animating;
      this.#lastFrameTime = time;
      this.stats = statsOf(host.store, view, this.stats.frames + 1, frame.drawCalls, renderer.resources.bytes);
      for (const hook of host.afterFrame) hook(view);
    } else renderer.sync();
    if (again) this.requestFrame();
  }

  /** Lets go of the first of those who wait, unless a device or loads are still to come. */
  #settle(count = Infinity): void {
    if (this.#session && !this.failure && (!this.renderer || this.#host.loads.size)) return;
    for (const { resolve, reject } of this.#waiting.splice(0, count)) {
      if (this.failure) reject(this.failure);
      else resolve();
    }
  }

  whenRendered(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      if (this.failure || !this.#session) return this.#settle();
      this.#host.probes.reread();
      const { width, height } = this.#host.size;
      if (this.#drawnSize !== sizeKey({ width, height })) this.#dirty = true;
      this.#schedule();
    });
  }
}
