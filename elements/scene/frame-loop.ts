// Puts a view on its canvas: follows the size, and draws only when something has changed.
import type { Frame, FrameRequest } from '../../gpu/frame.js';
import type { Renderer } from '../../gpu/renderer.js';
import { Viewport } from '../../gpu/viewport.js';
import type { View } from '../../src/camera/view.js';
import { LabelVisibility } from '../../src/labels/visibility.js';
import type { Size } from '../../src/math/types.js';
import { messageOf } from '../../src/message.js';
import { LARGEST_TEXTURE, scaledToFit } from '../../src/scene/canvas-picture.js';
import { emit, reportError } from '../core/announce.js';
import { colorOf } from '../core/colors.js';
import type { SceneHost } from '../core/host.js';
import { detailCode, heavyDutyCode } from '../core/late-features.js';
import type { LeaseHolder } from '../core/leases.js';
import { DragScale, REST_MS } from './drag-scale.js';
import { effectsOf } from './effects.js';
import type { Fallback } from './fallback.js';
import { NO_STATS, type Stats, statsOf } from './stats.js';
import type { SceneView } from './view.js';

/** Frames closer than this are taken to be an animation. */
const ANIMATION_MS = 50;
/** Animation frames stop in a background tab; this long after, a timer draws for those who wait. */
const STALLED_MS = 250;

/** Past this, sharpness is hard to see, and costs a phone its memory and battery. */
const DEFAULT_PIXEL_RATIO = 2;
/** With four samples, the fullest scene's targets take 72 bytes a pixel: 295 MB at this size. Larger canvases get one sample. */
const MAX_MULTISAMPLED_PIXELS = 2560 * 1600;
/** With more triangles, one frame in full costs more than the code for `detail`, so that loads while the first shaders compile. */
const VERY_HEAVY = 5e6;

export class FrameLoop {
  stats: Stats = NO_STATS;
  readonly host: SceneHost;
  /** Mostly set only once a heavy frame has been drawn, so that nothing competes with that. */
  detailLoaded?: Promise<typeof detailCode.module>;
  /** The view of its last picture. */
  drawn?: View;
  readonly dragScale = new DragScale();
  #connected = false;
  /** What it has of the present renderer. */
  #target?: { readonly viewport: Viewport; readonly context: GPUCanvasContext };
  /** The picture is out of date; and it may be. */
  #dirty = true;
  #awake = true;
  /** The last frame was put off until its pipelines are ready. */
  #compiling = false;
  #frameNumber = 0;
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

  constructor(readonly view: SceneView) {
    this.host = view.host;
    view.whileConnected((signal) => this.#connect(signal));
  }

  get renderer(): Renderer | undefined {
    return this.#connected ? this.host.rendering?.current : undefined;
  }

  /** Whichever draws it. */
  get #either(): Renderer | Fallback | undefined {
    return this.#connected ? (this.renderer ?? this.host.rendering?.fallback) : undefined;
  }

  get viewport(): Viewport | undefined {
    return this.#target?.viewport;
  }

  get failure(): Error | undefined {
    return this.host.rendering?.failure;
  }

  #connect(signal: AbortSignal): void {
    const { host, view } = this;
    const { ResizeObserver, IntersectionObserver } = (this.#window = view.window);
    const resizes = new ResizeObserver((entries) => {
      const { width, height } = entries.at(-1)!.contentRect;
      view.observedSize = { width, height };
      this.#rereadProbes();
      if (this.#drawnSize === this.#sizeKey({ width, height })) return;
      this.requestFrame();
      // Waiting would show a stretched picture for a frame. The page hears of it later: it may not resize things from in here.
      if (view.onScreen) this.#tryToDraw(performance.now());
    });
    const visibility = new IntersectionObserver((entries) => {
      view.onScreen = entries.at(-1)!.isIntersecting;
      for (const hook of host.onVisibility) hook();
      if (this.#awake) this.#schedule();
    });
    resizes.observe(view.canvas);
    visibility.observe(view.canvas);
    this.#followPixelRatio(signal);
    this.#connected = true;
    signal.addEventListener('abort', () => {
      resizes.disconnect();
      visibility.disconnect();
      this.#unschedule();
      this.#connected = false;
      this.viewport?.destroy();
      host.rendering?.fallback?.forget(view);
      this.rendererChanged();
    });
    if (this.#either) this.rendererChanged();
  }

  /** A renderer has come or gone. One that has gone took its viewports with it. */
  rendererChanged(): void {
    const { renderer, view } = this;
    this.#target?.context.unconfigure();
    this.#target = undefined;
    if (renderer) {
      const context = view.canvas.getContext('webgpu')!;
      context.configure({ device: renderer.gpu.device, format: renderer.gpu.format, alphaMode: 'premultiplied' });
      this.#target = { context, viewport: this.createViewport() };
    } else this.stats = { ...NO_STATS, frames: this.stats.frames };
    view.element.requestUpdate();
    this.requestFrame();
    if (!this.#either) this.#settle();
  }

  /** All of a view's viewports share the label visibility that its picks consult. */
  createViewport(): Viewport {
    return new Viewport(this.renderer!.scene, () => LabelVisibility.of(this.host.store, this.view.id));
  }

  #rereadProbes(): void {
    this.host.probes.reread();
    (this.view.element as LeaseHolder).probes?.reread();
  }

  #sizeKey({ width, height }: Size): string {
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
    this.wake();
  }

  /** The next frame is drawn only if `host.changes` finds that it would differ. With no other view, it always is. */
  wake(): void {
    this.#awake = true;
    this.#schedule();
    this.view.input?.keyboard.updateSoon();
  }

  #schedule(): void {
    if (!this.#either) return;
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
    if (this.#awake && (this.view.onScreen || waiting)) {
      // A page's own frame callback may run just after ours. Staying in the queue draws its changes at full rate.
      if (time - this.#lastFrameTime < ANIMATION_MS) this.#schedule();
      this.#tryToDraw(time);
    } else if (this.#awake) this.#either?.sync();
    if (this.#announcedFrames !== this.stats.frames) {
      this.#announcedFrames = this.stats.frames;
      emit(this.view.element, 'd3-render', this.stats);
    }
    this.#settle(waiting);
  }

  /** All that a frame needs to know of the scene as it stands, but for its view and its target. */
  request(time: number): Omit<FrameRequest, 'view' | 'target'> {
    const { scene, lights } = this.host;
    const { element, camera, highlight } = this.view;
    const { noAntialias, toneMapping, exposure, detail } = scene.parsed;
    return {
      ...effectsOf(scene),
      background: colorOf(element, 'background') ?? 0,
      samples: noAntialias ? 1 : 4,
      toneMapping,
      exposure,
      detail,
      highlight,
      final: this.#waiting.length > 0,
      noStudio: lights.size > 0,
      pole: camera.pole,
      time: time / 1000,
      heavyDuty: heavyDutyCode.module,
    };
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
    const { host, view: shownIn } = this;
    const renderer = this.#either;
    if (!renderer) return;
    const { size } = shownIn;
    let again = false;
    host.advance(time);
    for (const hook of shownIn.beforeFrame) again = hook(time) || again;
    const view = shownIn.view(size);
    const request = this.request(time);
    host.changes?.tell();
    const changed = this.#dirty || !host.changes;
    this.#dirty = this.#awake = false;
    this.#drawnSize = this.#sizeKey(size);
    if (changed) {
      this.#compiling = false;
      if (size.width && size.height && (this.stats.frames || !host.cascade.withholds))
        this.#submit(renderer, view, request, time);
      else renderer.sync();
    }
    if (again) this.requestFrame();
    if (host.animating) this.wake();
  }

  #submit(renderer: Renderer | Fallback, view: View, request: Omit<FrameRequest, 'view' | 'target'>, time: number): void {
    const { host, view: shownIn } = this;
    const { canvas } = shownIn;
    const manager = host.rendering!;
    const { resolution, pixelRatio } = host.scene.parsed;
    const ratio = Math.min(this.#window.devicePixelRatio * (canvas.currentCSSZoom || 1), pixelRatio ?? DEFAULT_PIXEL_RATIO);
    const wanted = (shownIn === host.main && resolution) || [view.width * ratio, view.height * ratio];
    const full = scaledToFit(wanted[0] * manager.scale, wanted[1] * manager.scale, LARGEST_TEXTURE);
    const lowered = this.dragScale.next(time, request.final || !request.detail || wanted === resolution);
    const [width, height] = full.map((side) => Math.ceil(side * lowered));
    // Whoever waits for the picture then asks for a sharp one.
    if (lowered < 1) this.#drawnSize = '';
    // Resizing the canvas or taking its texture blanks it, so both wait until there is a picture to replace the old one.
    const createView = (): GPUTextureView => {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      return this.#target!.context.getCurrentTexture().createView();
    };
    const samples = full[0] * full[1] > MAX_MULTISAMPLED_PIXELS ? 1 : request.samples;
    const whole = { ...request, samples, lowered, view, target: { width, height, createView } };
    const frame = 'gpu' in renderer ? renderer.draw(this.viewport!, whole) : renderer.draw(shownIn, whole);
    host.changes?.skip();
    for (const work of frame.work) host.track(work);
    if ('steps' in frame && !this.#follow(renderer as Renderer, frame, lowered)) return;
    this.drawn = view;
    shownIn.outlinedRows = frame.outlinedRows;
    this.#lastFrameTime = time;
    this.stats = statsOf(host.store, view, this.stats.frames + 1, frame.drawCalls, renderer.resources.bytes);
    for (const hook of [...shownIn.afterFrame, ...host.afterFrame]) hook(view, shownIn);
    if (frame.animating) this.requestFrame();
  }

  /** Starts what a frame of WebGPU's asks for. Returns whether it was drawn. */
  #follow(renderer: Renderer, frame: Frame, lowered: number): boolean {
    if (frame.lacksHeavyDuty) heavyDutyCode.use(this.host.scene, 0);
    void this.#refineLater(renderer, Math.min(frame.refineIn, lowered < 1 ? REST_MS : Infinity));
    if (frame.weight > VERY_HEAVY) this.detailLoaded ??= this.#loadDetail();
    if ((this.#compiling = frame.compiling.length > 0)) {
      void Promise.all(frame.compiling).then(() => this.requestFrame());
      return false;
    }
    this.host.rendering!.submitted(frame);
    if (renderer.scene.heavy) this.detailLoaded ??= this.#loadDetail();
    void this.dragScale.watch(renderer.gpu.device.queue, frame.width * frame.height);
    const lacking = (this.#lacking = frame.lacking);
    void lacking?.then((lacked) => {
      if (this.#lacking !== lacking) return;
      this.#lacking = undefined;
      if (lacked) this.requestFrame();
    });
    return true;
  }

  /** The picture is right without it, so nobody waits for it, no frame follows it, and its failure costs only speed. */
  async #loadDetail(): Promise<typeof detailCode.module> {
    const code = await detailCode.import().catch(() => undefined);
    if (code) this.host.features.add(code.feature);
    this.renderer?.sync();
    return code;
  }

  /** It is connected, and so is its scene. */
  get #shows(): boolean {
    return this.#connected && !!this.host.rendering;
  }

  /** The wait starts when the GPU has finished, since a slow frame is not rest. Any later frame ends it. */
  async #refineLater({ gpu }: Renderer, ms: number): Promise<void> {
    const frameNumber = ++this.#frameNumber;
    clearTimeout(this.#refinement);
    if (ms === Infinity) return;
    await gpu.device.queue.onSubmittedWorkDone().catch(() => undefined);
    if (frameNumber === this.#frameNumber) this.#refinement = setTimeout(() => this.requestFrame(), ms);
  }

  /** Lets go of the first of those who wait, unless a device, pipelines or loads are still to come. */
  #settle(count = Infinity): void {
    if (this.#shows && !this.failure && (!this.#either || this.#compiling || this.host.isWaiting)) return;
    for (const { resolve, reject } of this.#waiting.splice(0, count)) {
      if (this.failure) reject(this.failure);
      else if (this.#lacking) this.#lacking.then((lacked) => (lacked ? this.whenRendered() : undefined)).then(resolve, reject);
      else resolve();
    }
  }

  whenRendered(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      if (this.failure || !this.#shows) return this.#settle();
      this.#rereadProbes();
      this.host.cascade.audit(true);
      if (this.#drawnSize !== this.#sizeKey(this.view.size)) this.requestFrame();
      this.#schedule();
    });
  }
}
