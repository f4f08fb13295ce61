import { type PropertyValues, ReactiveElement } from 'lit';
import type { Binding } from '../src/camera/bindings.js';
import type { Ray, Rect, Vec2 } from '../src/math/types.js';
import { LOOK } from '../src/scene/changes.js';
import { NO_CULL } from '../src/scene/store.js';
import { ROOT } from '../src/scene/tree.js';
import { boolean, positive, vector } from '../src/values/kinds.js';
import { controlAttributes, ControlSettings } from './controls/settings.js';
import { announceHeld } from './core/announce.js';
import { attributed, catchUp, define, follow, withAttributes } from './core/attributes.js';
import { colorOrNone } from './core/colors.js';
import { SceneHost } from './core/host.js';
import { image } from './core/image-kind.js';
import type { D3Node } from './core/node.js';
import { onSlotChange, placeHomeless } from './core/placement.js';
import { colorOf } from './core/resolving.js';
import type { Leases } from './core/shared.js';
import './d3-camera.js';
import type { D3Camera } from './d3-camera.js';
import { castInto, elementsIn, type Hit } from './events/hits.js';
import { eventAttributes } from './events/input.js';
import { Chrome } from './scene/chrome.js';
import { environmentOf } from './scene/environment.js';
import { fillSlots } from './scene/slots.js';
import { snapshot, type SnapshotOptions } from './scene/snapshot.js';
import { Stage } from './scene/stage.js';
import { settled, type Stats } from './scene/stats.js';
import { styles } from './scene/styles.js';

const pixels = vector<Vec2>(2, 'a width and a height, 1 or more', { holds: (sides) => Math.min(...sides) >= 1 });

const attributes = {
  ...controlAttributes,
  ...eventAttributes,
  background: { kind: colorOrNone, initial: 'transparent', dirties: 0, doc: 'The colour behind everything.' },
  environment: { kind: image, initial: null, dirties: 0, doc: 'An equirectangular image, or .hdr file, that lights the scene.' },
  noAntialias: { kind: boolean, initial: false, dirties: 0, doc: 'Turns off 4x multisampling.' },
  noCull: { kind: boolean, initial: false, dirties: LOOK, doc: 'Draws everything, even when out of view.' },
  pixelRatio: { kind: positive, initial: null, dirties: 0, doc: "A cap on the device's pixel ratio." },
  resolution: { kind: pixels, initial: null, dirties: 0, doc: 'A fixed width and height for the drawing buffer.' },
};

/** Draws the elements inside it. A block, by default full width at 16:9. */
export class D3Scene extends withAttributes(attributed(ReactiveElement), attributes) {
  static styles = styles;
  static shadowRootOptions: ShadowRootInit = { mode: 'open', slotAssignment: 'manual', delegatesFocus: true };

  readonly sceneHost: SceneHost = new SceneHost(this, {
    frameWanted: () => this.requestFrame(),
    loadingChanged: () => this.requestUpdate(),
  });
  readonly stage: Stage = new Stage(this.sceneHost, {
    settings: () => {
      const { noAntialias, pixelRatio, resolution } = this.values;
      const environment = environmentOf(this);
      return { background: colorOf(this, 'background') ?? 0, samples: noAntialias ? 1 : 4, pixelRatio, resolution, environment };
    },
    supplied: () => this.requestUpdate(),
  });
  leases?: Leases;
  /** How much of the latest download has come, where that is known. */
  progress?: number;
  readonly controlSettings: ControlSettings = new ControlSettings(this.sceneHost, this.values);
  readonly #chrome = new Chrome();

  constructor() {
    super();
    // The canvas is the tab stop: an attribute on the scene itself would not match what a server rendered.
    // As an application, it gets its keys even under a screen reader.
    Object.assign(this.sceneHost.canvas, { tabIndex: 0, role: 'application', ariaLabel: this.values.label });
    this.sceneHost.builtInCamera = document.createElement('d3-camera') as D3Camera;
    this.addEventListener('slotchange', onSlotChange);
  }

  override connectedCallback(): void {
    follow(this, this.isConnected);
    super.connectedCallback();
    announceHeld(this);
    fillSlots(this);
    this.stage.connect();
    this.sceneHost.input.connect();
    placeHomeless();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    follow(this, this.isConnected);
    // A scene that is only being moved keeps what it holds on the GPU.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.stage.disconnect();
      this.sceneHost.input.router?.disconnect();
      this.leases?.drop();
    });
  }

  override invalidate(bits: number, name?: string): void {
    if (name) this.leases?.drop(name);
    if (name === 'label') this.sceneHost.canvas.ariaLabel = this.values.label;
    if (name === 'highlight' && this.shadowRoot) this.sceneHost.input.connect();
    if (name === 'controls' || name === 'wheel') this.controlSettings.configure();
    if (bits & LOOK) this.sceneHost.store.setLook(ROOT, null, 1, this.values.noCull ? NO_CULL : 0);
    this.requestFrame();
  }

  requestFrame(): void {
    this.stage.requestFrame();
  }

  override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    const { canvas, probes, builtInCamera } = this.sceneHost;
    root.append(canvas, probes.container, builtInCamera, ...this.#chrome.slots);
    return root;
  }

  override update(changed: PropertyValues): void {
    super.update(changed);
    const loading = this.sceneHost.loads.size > 0;
    if (!loading) this.progress = undefined;
    this.#chrome.show({ loading, progress: this.progress, failure: this.stage.failure });
  }

  /** The last camera with `active`, else the first, else a built-in one. @public */
  get camera(): D3Camera {
    return this.sceneHost.camera as D3Camera;
  }

  /** Which buttons and keys start which action. Write a table to replace the preset's, or null to go back to it. @public */
  get bindings(): Binding[] {
    catchUp(this);
    return this.controlSettings.bindings;
  }

  set bindings(table: readonly Binding[] | null | undefined) {
    this.controlSettings.bindings = table;
  }

  /** The shape under the pointer. @public */
  get hoveredShape(): D3Node | null {
    return this.sceneHost.input.router?.hover.shape ?? null;
  }

  /** Counts of what the last frame drew. @public */
  get stats(): Stats {
    return settled(this.stage.stats, this.sceneHost.store);
  }

  /** Resolves once every change so far is on the canvas, with loads done or failed. Rejects without WebGPU. @public */
  whenRendered(): Promise<void> {
    return this.stage.whenRendered();
  }

  /** A picture of the scene, at any size. @public */
  toBlob(options: SnapshotOptions = {}): Promise<Blob> {
    return snapshot(this.sceneHost, this.stage, options);
  }

  /** What is at a pixel, or first along a ray. @public */
  pick(xOrRay: number | Ray, y?: number): Hit | null {
    return castInto(this.sceneHost, xOrRay, y, false)[0] ?? null;
  }

  /** Every triangle at a pixel or along a ray, back faces too, from near to far. @public */
  pickAll(xOrRay: number | Ray, y?: number): Hit[] {
    return castInto(this.sceneHost, xOrRay, y, true);
  }

  /** The elements that touch a rectangle of pixels, in document order, hidden behind others or not. @public */
  pickRegion(rect: Rect): D3Node[] {
    return elementsIn(this.sceneHost, rect);
  }
}

define('d3-scene', D3Scene);
