import { html, LitElement, nothing, type TemplateResult } from 'lit';
import type { Binding } from '../src/camera/bindings.js';
import { AnchorOcclusion } from '../src/labels/occlusion.js';
import type { Ray, Rect, Vec2 } from '../src/math/types.js';
import { LOOK } from '../src/scene/changes.js';
import { NO_CULL } from '../src/scene/store.js';
import { ROOT } from '../src/scene/tree.js';
import { boolean, keyword, nonNegative, positive, vector } from '../src/values/kinds.js';
import { Controls } from './controls/controls.js';
import { controlAttributes, ControlSettings } from './controls/settings.js';
import { attributed, define, withAttributes } from './core/attributes.js';
import { colorOf, colorOrNone } from './core/colors.js';
import { SceneHost } from './core/host.js';
import { heavyDutyCode } from './core/late-features.js';
import { endLeases, expireLease, type LeaseHolder } from './core/leases.js';
import type { D3Node } from './core/node.js';
import { onSlotChange, placeOrphans } from './core/placement.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { adoptStyles } from './core/style-sheets.js';
import { writeWrapper } from './core/wrappers.js';
import './d3-camera.js';
import type { D3Camera } from './d3-camera.js';
import { pickElements, pickHits, type Hit, type PickOptions, snapHit } from './events/hits.js';
import { eventAttributes, Input } from './events/input.js';
import { effectAttributes, effectsOf, loadEffects } from './scene/effects.js';
import { FrameLoop } from './scene/frame-loop.js';
import { prepareWhenIdle } from './scene/idle.js';
import { assignSlots } from './scene/slots.js';
import type { SnapshotOptions } from './scene/snapshot.js';
import { settled, type Stats } from './scene/stats.js';
import { styles } from './scene/styles.js';
import './styles/at-once.js';

const pixels = vector<Vec2>(2, 'a width and a height, 1 or more', { holds: (sides) => Math.min(...sides) >= 1 });

const attributes = {
  ...controlAttributes,
  ...eventAttributes,
  ...effectAttributes,
  background: { kind: colorOrNone, initial: 'transparent', dirties: 0, doc: 'The colour behind everything.' },
  toneMapping: {
    kind: keyword('neutral', 'none'),
    initial: 'neutral',
    dirties: 0,
    doc: 'How bright light on lit surfaces is brought into range: by Khronos PBR Neutral, or clipped.',
  },
  exposure: { kind: nonNegative, initial: 1, dirties: 0, doc: 'Multiplies the light on lit surfaces.' },
  noAntialias: { kind: boolean, initial: false, dirties: 0, doc: 'Turns off 4x multisampling.' },
  noCull: { kind: boolean, initial: false, dirties: LOOK, doc: 'Draws everything, even when out of view.' },
  pixelRatio: { kind: positive, dirties: 0, doc: "A cap on the device's pixel ratio. Default: 2." },
  resolution: { kind: pixels, dirties: 0, doc: 'A fixed width and height for the drawing buffer.' },
};

declare module './core/node.js' {
  interface ElementTypes {
    scene: D3Scene;
  }
}

/** Draws the elements inside it. A block, by default full width at 16:9. */
export class D3Scene extends withAttributes(attributed(LitElement), attributes) {
  static styles = styles;
  static shadowRootOptions: ShadowRootInit = { mode: 'open', slotAssignment: 'manual', delegatesFocus: true };

  /** @internal */
  readonly sceneHost: SceneHost = new SceneHost(this);
  /** @internal */
  readonly frameLoop: FrameLoop = new FrameLoop(this.sceneHost, {
    settings: () => {
      const { noAntialias, pixelRatio, resolution, toneMapping, exposure } = this.parsed;
      const background = colorOf(this, 'background') ?? 0;
      return { background, samples: noAntialias ? 1 : 4, pixelRatio, resolution, toneMapping, exposure, ...effectsOf(this) };
    },
    rendererChanged: () => this.requestUpdate(),
  });
  /** @internal */
  leases: LeaseHolder['leases'];
  /** How much of the latest download has come, where that is known. @internal */
  progress?: number;
  /** @internal */
  readonly controlSettings: ControlSettings = new ControlSettings(this.sceneHost, this.parsed);
  /** @internal */
  readonly input: Input = new Input(this.sceneHost, this, this.sceneHost);

  constructor() {
    super();
    new Controls(this.sceneHost, this.input);
    prepareWhenIdle(this.sceneHost, this.frameLoop);
    this.sceneHost.builtInCamera = document.createElement('d3-camera') as D3Camera;
    this.addEventListener('slotchange', onSlotChange);
    const { store, elements } = this.sceneHost;
    AnchorOcclusion.of(store).owners = {
      // Every element that takes the surface attributes draws surfaces, except a group.
      isSolid: (row) => !!elements[row] && 'roughness' in elements[row] && elements[row].localName !== 'd3-group',
      ownerOf: (row) => this.sceneHost.elementOf(row)!.storeRow,
    };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    // Queries are synchronous, and need the canvas and the built-in camera in place.
    if (!this.hasUpdated) this.performUpdate();
    if (!SIMULATED_DOM) {
      adoptStyles(this.shadowRoot!, (this.constructor as unknown as typeof LitElement).elementStyles);
      assignSlots(this);
      this.frameLoop.connect();
      this.sceneHost.connect();
      this.sceneHost.cascade.connect();
      loadEffects(this);
    }
    placeOrphans();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // A scene that is only being moved keeps what it holds on the GPU.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#disconnect();
      endLeases(this);
    });
  }

  /** Observers, listeners and animation frames belong to a window, so they start afresh in another. */
  adoptedCallback(): void {
    this.#disconnect();
  }

  #disconnect(): void {
    this.frameLoop.disconnect();
    this.sceneHost.disconnect();
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (name) expireLease(this, name);
    if (name === 'label') this.sceneHost.canvas.ariaLabel = this.parsed.label;
    if (name === 'controls' || name === 'wheel') this.controlSettings.configure();
    if (bits & LOOK) writeWrapper(this.sceneHost.store, ROOT, this, this.parsed.noCull ? NO_CULL : 0);
    this.requestFrame();
  }

  /** @internal */
  requestFrame(): void {
    this.frameLoop.requestFrame();
    this.input.keyboard.updateSoon();
  }

  /** Lit would adopt the styles here, once, which fails in another document. @internal */
  override createRenderRoot(): ShadowRoot {
    return this.attachShadow((this.constructor as typeof D3Scene).shadowRootOptions);
  }

  /** @internal */
  override render(): TemplateResult {
    const { canvas, probes, builtInCamera, loads } = this.sceneHost;
    const { failure } = this.frameLoop;
    if (!loads.size) this.progress = undefined;
    return html`${canvas}${probes.container}${builtInCamera}${this.input.render()}<slot name="overlay" ?hidden=${!!failure}></slot>
      <slot name="loading" ?hidden=${!loads.size || !!failure}>
        <progress part="progress" aria-label="Loading" value=${this.progress ?? nothing}></progress>
      </slot>
      <slot name="fallback" ?hidden=${!failure}>${failure ? `This 3D scene cannot be shown. ${failure.message}` : nothing}</slot>`;
  }

  /** The last camera with `active`, else the first, else a built-in one. @public */
  get camera(): D3Camera {
    return this.sceneHost.camera as D3Camera;
  }

  /** Which buttons and keys start which action. Write a table to replace the preset's, or null to go back to it. @public */
  get bindings(): Binding[] {
    return this.controlSettings.bindings;
  }

  set bindings(table: readonly Binding[] | null | undefined) {
    this.controlSettings.bindings = table;
  }

  /** The shape under the pointer. @public */
  get hoveredShape(): D3Node | null {
    return this.input.hover.shape;
  }

  /** Counts of what the last frame drew. @public */
  get stats(): Stats {
    return settled(this.frameLoop.stats, this.sceneHost.store);
  }

  /** Resolves once every change so far is on the canvas, with loads done or failed. Rejects without WebGPU. @public */
  whenRendered(): Promise<void> {
    return this.frameLoop.whenRendered();
  }

  /** A picture of the scene, at any size. @public */
  async toBlob(options: SnapshotOptions = {}): Promise<Blob> {
    const { snapshot } = await heavyDutyCode.import();
    return snapshot(this.sceneHost, this.frameLoop, options);
  }

  /** What is at a pixel, or first along a ray. With `snap`, the corner, centre or edge near a pixel. @public */
  pick(xOrRay: number | Ray, y?: number, options?: PickOptions): Hit | null {
    if (options?.snap) return snapHit(this.sceneHost, xOrRay, y);
    return pickHits(this.sceneHost, xOrRay, y, false)[0] ?? null;
  }

  /** Every triangle at a pixel or along a ray, back faces too, from near to far. @public */
  pickAll(xOrRay: number | Ray, y?: number): Hit[] {
    return pickHits(this.sceneHost, xOrRay, y, true);
  }

  /** The elements that touch a rectangle of pixels, in document order, hidden behind others or not. @public */
  pickRegion(rect: Rect): D3Node[] {
    return pickElements(this.sceneHost, rect);
  }
}

define('d3-scene', D3Scene);
