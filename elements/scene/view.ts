// One way of showing a scene: a canvas, the camera that it shows, and its input. A <d3-scene> has one, and each <d3-view> another.
import type { View } from '../../src/camera/view.js';
import type { Size } from '../../src/math/types.js';
import type { Highlight } from '../../src/picking/highlight.js';
import { DEFAULT_SIZE } from '../camera/row.js';
import { Controls } from '../controls/controls.js';
import type { SceneHost } from '../core/host.js';
import type { D3Camera } from '../d3-camera.js';
import { Input } from '../events/input.js';
import { FrameLoop } from './frame-loop.js';
import type { ViewElement } from './view-element.js';

export class SceneView {
  /** The `id` of each `View` that it gives. The scene's own has 0. */
  readonly id: number;
  readonly canvas = document.createElement('canvas');
  /** Run at the start of each of its frames, with the time in ms. Return true for another frame. */
  readonly beforeFrame = new Set<(time: number) => boolean | void>();
  readonly afterFrame = new Set<(view: View, shownIn: SceneView) => void>();
  readonly frameLoop: FrameLoop;
  readonly input: Input;
  readonly controls: Controls;
  /** What the pointer or the keyboard is on; and the lines, labels and decals that the last frame drew an outline round. */
  highlight?: Highlight;
  outlinedRows: ReadonlySet<number> = new Set();
  /** The last size that a ResizeObserver gave, which unlike `clientWidth` keeps its fractions. */
  observedSize: Size = { width: 0, height: 0 };
  onScreen = true;
  /** Null follows the scene's own. */
  ownCamera: D3Camera | null = null;

  /** `whileConnected` calls back each time that the view starts to show. The signal aborts when it stops. */
  constructor(
    readonly host: SceneHost,
    readonly element: ViewElement,
    readonly whileConnected: SceneHost['whileConnected'],
  ) {
    this.id = host.viewCount++;
    host.views.add(this);
    this.frameLoop = new FrameLoop(this);
    this.input = new Input(this);
    this.controls = new Controls(this);
  }

  /** That of its element's document, which may be a frame or a pop-out window. */
  get window(): SceneHost['window'] {
    return this.element.ownerDocument.defaultView ?? window;
  }

  get camera(): D3Camera {
    return this.ownCamera ?? (this.host.camera as D3Camera);
  }

  /** In CSS pixels; 0 while it is not displayed. */
  get size(): Size {
    const { clientWidth, clientHeight } = this.canvas;
    const { width, height } = this.observedSize;
    const isCurrent = Math.abs(width - clientWidth) < 1 && Math.abs(height - clientHeight) < 1;
    return isCurrent ? this.observedSize : { width: clientWidth, height: clientHeight };
  }

  /** What its camera sees now. */
  view(size = this.size): View {
    this.host.flush();
    return this.camera.driver.view(size.width && size.height ? size : DEFAULT_SIZE, this);
  }

  /** Draws this view again, and no other. */
  requestFrame(): void {
    this.frameLoop.requestFrame();
  }

  /** Listens on its element while it shows. */
  listen<Type extends keyof HTMLElementEventMap>(type: Type, listener: (event: HTMLElementEventMap[Type]) => unknown): void {
    this.whileConnected((signal) => this.element.addEventListener(type, listener, { passive: false, signal }));
  }
}
