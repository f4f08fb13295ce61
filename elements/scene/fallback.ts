// Shows a scene's views through WebGL. This is the entry of the chunk that holds three.js.
import type { FrameRequest } from '../../gpu/frame.js';
import { acquireGl } from '../../gpu/webgl/context.js';
import { GlRenderer } from '../../gpu/webgl/renderer.js';
import type { GlRequest } from '../../gpu/webgl/stage.js';
import { unsupportedIn } from '../../gpu/webgl/unsupported.js';
import { distanceOf } from '../../src/camera/camera.js';
import { LabelVisibility } from '../../src/labels/visibility.js';
import { cached } from '../../src/math/arrays.js';
import type { Size } from '../../src/math/types.js';
import { CONTENT } from '../../src/scene/changes.js';
import { reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import type { Easel } from './snapshot.js';
import type { SceneView } from './view.js';

type Request = Omit<FrameRequest, 'target'> & { readonly target: Size };

/** WebGL's depth is coarser the nearer it starts, so that is at this share of the way to the target, or of `FARTHEST`. */
const [NEAR, FARTHEST] = [1e-3, 1000];
/** The console hears of what is left out this long after a frame. */
const NOTE_MS = 500;

export class Fallback {
  readonly gl = acquireGl();
  readonly #renderer: GlRenderer;
  /** A canvas keeps its first kind of context, so each view's picture is on another, under the one that takes its input. */
  readonly #canvases = new Map<SceneView, HTMLCanvasElement>();
  /** It stays set once the note has been made. */
  #note?: ReturnType<typeof setTimeout>;

  /** `reason` says why there is no WebGPU. */
  constructor(
    readonly host: SceneHost,
    readonly reason: string,
  ) {
    this.#renderer = new GlRenderer(this.gl, host.store, (row, error) => reportError(host.elementOf(row) ?? host.scene, error));
  }

  get resources(): { readonly bytes: number } {
    return this.#renderer.stage;
  }

  get unsupported(): string[] {
    const { host } = this;
    const { ambientOcclusion, groundShadow } = host.scene.parsed;
    const names = unsupportedIn(host.flush());
    if (ambientOcclusion) names.add('ambient-occlusion');
    if (groundShadow) names.add('ground-shadow');
    if (host.elements.some((element) => (element?.parsed as { material?: unknown } | undefined)?.material)) names.add('material');
    return [...names].sort();
  }

  sync(): void {
    this.#renderer.sync();
    this.#renderer.stage.sweep();
  }

  #complete(shownIn: SceneView, request: Request): GlRequest {
    const { view } = request;
    const { camera } = shownIn.camera.driver.now();
    const range = distanceOf(camera);
    const near =
      view.orthographic || camera.near !== null ? view.near : Math.max(view.near, Math.min(range, FARTHEST, view.far) * NEAR);
    return { ...request, labels: this.#labelsOf(shownIn, true), range, near };
  }

  /** WebGPU tests most anchors itself. */
  #labelsOf({ id }: SceneView, testsAll: boolean): LabelVisibility {
    const { store } = this.host;
    const labels = LabelVisibility.of(store, id);
    if (labels.testsAll !== testsAll)
      store.content.forEach((content, row) => content && 'look' in content && store.touch(row, CONTENT));
    return Object.assign(labels, { testsAll });
  }

  draw(shownIn: SceneView, request: Request) {
    const { width, height } = request.target;
    const frame = this.#renderer.draw(this.#complete(shownIn, request));
    const canvas = cached(this.#canvases, shownIn, () => Object.assign(document.createElement('canvas'), { ariaHidden: 'true' }));
    if (canvas.nextSibling !== shownIn.canvas) shownIn.canvas.before(canvas);
    for (const each of [canvas, shownIn.canvas])
      if (each.width !== width || each.height !== height) Object.assign(each, { width, height });
    // The loss is about to be announced, and another renderer will draw.
    if (!this.gl.three.getContext().isContextLost())
      canvas.getContext('bitmaprenderer')!.transferFromImageBitmap(this.gl.canvas.transferToImageBitmap());
    this.#note ??= setTimeout(() => this.#noteUnsupported(), NOTE_MS);
    return { ...frame, outlinedRows: new Set(this.#renderer.stage.highlighted.keys()) };
  }

  #noteUnsupported(): void {
    const names = this.host.isWaiting ? [] : this.unsupported;
    if (!names.length) this.#note = undefined;
    else console.info(`<d3-scene>: it is drawn with WebGL, which leaves out: ${names.join(', ')}. ${this.reason}`.trim());
  }

  easelOf(shownIn: SceneView): Easel {
    const draw: Easel['draw'] = async (request, use) => {
      const { work } = this.#renderer.draw(this.#complete(shownIn, { ...request, final: true }));
      if (!work.length) return use(this.gl.canvas);
      await Promise.all(work);
      return draw(request, use);
    };
    return { draw, destroy: () => this.#renderer.forget(shownIn.id) };
  }

  forget(shownIn: SceneView): void {
    this.#renderer.forget(shownIn.id);
    this.#labelsOf(shownIn, false);
    this.#canvases.get(shownIn)?.remove();
    this.#canvases.delete(shownIn);
  }

  destroy(): void {
    clearTimeout(this.#note);
    for (const shownIn of this.#canvases.keys()) this.forget(shownIn);
    this.#renderer.destroy();
  }
}
