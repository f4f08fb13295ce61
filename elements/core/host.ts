// What the elements of one scene share: its store, its queue of changes, and the way to ask for a frame.
import type { Feature } from '../../gpu/painter.js';
import type { View } from '../../src/camera/view.js';
import type { Vec3 } from '../../src/math/types.js';
import { Picker } from '../../src/picking/picker.js';
import { LOOK, TRANSFORM } from '../../src/scene/changes.js';
import { Store } from '../../src/scene/store.js';
import { dataCode } from '../data/code.js';
import type { RendererManager } from '../scene/renderer-manager.js';
import type { SceneView } from '../scene/view.js';
import type { Styling } from '../styles/cascade.js';
import { Lookout, styleCode } from '../styles/lookout.js';
import { assignsByHand } from '../styles/slot-state.js';
import type { D3Node, ElementTypes } from './node.js';
import { Placement } from './placement.js';
import { Probes } from './probes.js';
import { readWrappers } from './wrappers.js';

export interface SceneCamera extends D3Node {
  readonly active: boolean;
  /** Its written `up`, in world space. */
  readonly pole: Vec3;
}

/** Sends the pointer events of one view of the scene to its shapes. */
export interface PointerRouter {
  has(pointerId: number): boolean;
  capture(shape: D3Node, pointerId: number): void;
  release(shape: D3Node, pointerId: number): void;
  hasCapture(shape: D3Node, pointerId: number): boolean;
}

/** Content that is loaded by what is in view. */
export interface Stream {
  /** Some of what the views need is on its way. `whenRendered` waits, but the `loading` slot need not show. */
  readonly busy: boolean;
  /** Empty while it shows nothing. */
  readonly attribution: string;
  /** Also loads for a view with so many pixels to each of its own, until the result is called. */
  include(view: View, ratio: number): () => void;
}

export class SceneHost {
  readonly store = new Store();
  readonly picker = Picker.of(this.store);
  readonly placement = new Placement(this);
  readonly probes = new Probes();
  cascade: Styling = new (styleCode.module?.Cascade ?? Lookout)(this);
  /** The scene's own comes first. */
  readonly views = new Set<SceneView>();
  /** How many views it has ever had. */
  viewCount = 0;
  /** Undefined while the scene is in no document. */
  rendering?: RendererManager;
  /** While there are several views, it tells which of them a change to the store shows in. */
  changes?: { tell(): void; skip(): void; destroy(): void };
  /** By row. Rows for wrappers and for the parts of a model have none. */
  readonly elements: (D3Node | undefined)[] = [];
  readonly cameras = new Set<SceneCamera>();
  builtInCamera!: SceneCamera;
  /** What its elements need of the renderer. */
  readonly features = new Set<Feature>();
  readonly lights = new Set<D3Node>();
  /** While it has tools, they may take an event of one of its views before shapes and controls hear it. */
  tools?: { take(event: Event, input: object): boolean; haveChangedIn(view: View): boolean };
  /** The elements that have a `label`, and a number that rises when they or their labels change. */
  readonly labelled = new Set<D3Node>();
  labelVersion = 0;
  /** While it is above 0 the last picture stays, since a change that takes many tasks is half made. */
  holds = 0;
  /** What `whenRendered` waits for. The `loading` slot shows meanwhile. */
  readonly loads = new Set<object>();
  readonly streams = new Set<Stream>();
  /** Run once at the start of each frame, however many views draw it, with its time in ms. Return true for another frame. */
  readonly beforeFrame = new Set<(time: number) => boolean | void>();
  /** Each takes in the records that a MutationObserver has not yet delivered. */
  readonly beforeFlush = new Set<() => void>([readWrappers]);
  /** Each follows what the store has just derived, as default domains follow their data, and leaves it up to date. */
  readonly afterUpdate = new Set<() => void>();
  /** Run after each view has drawn. */
  readonly afterFrame = new Set<(view: View, shownIn: SceneView) => void>();
  /** Run when a view has come on screen or left it. */
  readonly onVisibility = new Set<() => void>();
  /** Elements are writing their changes into the store. */
  committing = false;
  /** A `beforeFrame` hook wants another frame. */
  animating = false;
  #connection?: AbortController;
  readonly #onConnect: ((signal: AbortSignal) => void)[] = [];
  #queued: D3Node[] = [];
  #advancedTo?: number;

  constructor(readonly scene: ElementTypes['scene']) {
    assignsByHand(scene, this.probes.container);
    this.store.mapping.onChange = () => this.requestFrame();
  }

  /** That of the scene's document, which may be a frame or a pop-out window. */
  get window(): Window & typeof globalThis {
    return this.scene.ownerDocument.defaultView ?? window;
  }

  connect(): void {
    if (this.#connection) return;
    const { signal } = (this.#connection = new AbortController());
    for (const start of this.#onConnect) start(signal);
  }

  disconnect(): void {
    this.cascade.disconnect();
    this.#connection?.abort();
    this.#connection = undefined;
  }

  /** Calls `start` each time that the scene enters a document, and now if it is in one. The signal aborts when it leaves. */
  whileConnected(start: (signal: AbortSignal) => void): void {
    this.#onConnect.push(start);
    if (this.#connection) start(this.#connection.signal);
  }

  /** Draws every view again. */
  requestFrame(): void {
    for (const view of this.views) view.requestFrame();
  }

  /** Has each view look, at the next frame, whether its camera or what it sees of the store has changed. */
  wake(): void {
    for (const view of this.views) view.frameLoop.wake();
  }

  /** Brings animations to a frame's time. */
  advance(time: number): void {
    if (time === this.#advancedTo && this.views.size > 1) return;
    this.#advancedTo = time;
    let again = false;
    for (const hook of this.beforeFrame) again = hook(time) || again;
    this.animating = again;
  }

  queue(element: D3Node): void {
    if (this.#queued.push(element) > 1) return;
    // Loads start and removed elements are freed even while nothing is drawn.
    queueMicrotask(() => {
      this.#commit();
      if (!this.store.mapping.active) return;
      // Other scenes may share a default domain with this one.
      this.store.update();
      this.#useColormaps();
    });
    this.wake();
  }

  #commit(): void {
    if (this.committing) return;
    this.committing = true;
    let groups = 0;
    for (const element of this.#queued) groups |= element.dequeue(this);
    // The store shows all that a move or a new colour changes. Anything else may change any picture.
    if (this.changes && groups & ~(TRANSFORM | LOOK)) this.requestFrame();
    this.#queued = [];
    this.committing = false;
  }

  /** Makes the store reflect every change so far. */
  flush(): Store {
    for (const read of this.beforeFlush) read();
    if (this.#queued.length) this.#commit();
    this.cascade.update();
    if (this.#queued.length) this.#commit();
    this.store.update();
    // What follows a default domain, such as a legend, has only now heard of it.
    if (this.#queued.length) this.#commit();
    this.store.update();
    for (const follow of this.afterUpdate) follow();
    if (this.store.mapping.active) this.#useColormaps();
    return this.store;
  }

  #useColormaps(): void {
    if (this.#connection) dataCode.use(this.scene, 0);
  }

  setLoading(load: object, loading: boolean): void {
    if (loading === this.loads.has(load)) return;
    if (loading) this.loads.add(load);
    else this.loads.delete(load);
    if (this.loads.size === +loading) this.scene.requestUpdate();
    if (!loading) this.requestFrame();
  }

  get isWaiting(): boolean {
    return this.loads.size > 0 || [...this.streams].some(({ busy }) => busy);
  }

  get attribution(): string {
    return [...new Set([...this.streams].flatMap(({ attribution }) => attribution || []))].join(' · ');
  }

  /** Counts a promise among the loads until it settles. */
  track(load: Promise<unknown>): void {
    const done = (): void => this.setLoading(load, false);
    this.setLoading(load, true);
    load.then(done, done);
  }

  setLabelled(element: D3Node, labelled: boolean): void {
    if (labelled) this.labelled.add(element);
    else if (!this.labelled.delete(element)) return;
    this.labelVersion++;
    this.requestFrame();
  }

  /** The router that a pointer is over. For an unknown pointer, the scene's own, which throws as any element would. */
  routerOf(pointerId: number): PointerRouter {
    return ([...this.views].find(({ input }) => input.router.has(pointerId)) ?? this.main).input.router;
  }

  /** A row's own element, or else the nearest one above it. */
  elementOf(row: number): D3Node | undefined {
    while (row > 0 && !this.elements[row]) row = this.store.parent[row];
    return this.elements[row];
  }

  /** The row of the nearest axes at or above a row, or else 0. */
  axesRowOf(row: number): number {
    while (row > 0 && !this.elements[row]?.holdsData) row = this.store.parent[row];
    return Math.max(row, 0);
  }

  get camera(): SceneCamera {
    const cameras = [...this.cameras].filter((camera) => camera !== this.builtInCamera && camera.isConnected);
    cameras.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
    return cameras.findLast((camera) => camera.active) ?? cameras[0] ?? this.builtInCamera;
  }

  /** The view whose shape a camera takes: the first displayed one that shows it, or else the scene's own. */
  viewThrough(camera: SceneCamera): SceneView {
    return (this.views.size > 1 && [...this.views].find((view) => view.camera === camera && view.size.width)) || this.main;
  }

  get onScreen(): boolean {
    return [...this.views].some((view) => view.onScreen);
  }

  /** The scene's own view, which the next two are of. */
  get main(): SceneView {
    return this.scene.sceneView;
  }

  get canvas(): HTMLCanvasElement {
    return this.main.canvas;
  }

  view(): View {
    return this.main.view();
  }
}
