// What <d3-scene> and <d3-view> share: each is a block that shows a scene through a camera.
import { html, LitElement, nothing, type TemplateResult } from 'lit';
import type { Binding } from '../../src/camera/bindings.js';
import type { Ray, Rect } from '../../src/math/types.js';
import { controlAttributes, ControlSettings } from '../controls/settings.js';
import { attributed, withAttributes } from '../core/attributes.js';
import { colorOrNone } from '../core/colors.js';
import type { SceneHost } from '../core/host.js';
import { heavyDutyCode } from '../core/late-features.js';
import { endLeases, expireLease, type LeaseHolder } from '../core/leases.js';
import type { D3Node } from '../core/node.js';
import { SIMULATED_DOM } from '../core/simulated-dom.js';
import { adoptStyles } from '../core/style-sheets.js';
import { pickElements, pickHits, type Hit, type PickOptions, snapHit } from '../events/hits.js';
import { eventAttributes } from '../events/input.js';
import type { SnapshotOptions } from './snapshot.js';
import { NO_STATS, settled, type Stats } from './stats.js';
import { styles } from './styles.js';
import type { SceneView } from './view.js';

const attributes = {
  ...controlAttributes,
  ...eventAttributes,
  background: { kind: colorOrNone, initial: 'transparent', dirties: 0, doc: 'The colour behind everything.' },
};

export class ViewElement extends withAttributes(attributed(LitElement), attributes) {
  static styles = styles;
  static shadowRootOptions: ShadowRootInit = { mode: 'open', slotAssignment: 'manual', delegatesFocus: true };

  /** @internal */
  declare readonly sceneHost: SceneHost | null;
  /** Undefined while it has nothing to show. @internal */
  declare readonly sceneView: SceneView | undefined;
  /** @internal */
  leases: LeaseHolder['leases'];
  /** @internal */
  readonly controlSettings: ControlSettings = new ControlSettings(this, this.parsed);

  override connectedCallback(): void {
    super.connectedCallback();
    // Queries are synchronous, and need the canvas and the built-in camera in place.
    if (!this.hasUpdated) this.performUpdate();
    if (!SIMULATED_DOM) adoptStyles(this.shadowRoot!, (this.constructor as unknown as typeof LitElement).elementStyles);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    // One that is only being moved keeps what it holds on the GPU.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.disconnect();
      endLeases(this);
    });
  }

  /** Observers, listeners and animation frames belong to a window, so they start afresh in another. */
  adoptedCallback(): void {
    this.disconnect();
  }

  /** `sceneView`, with every change so far. @internal */
  currentView(): SceneView | undefined {
    return this.sceneView;
  }

  /** Stops showing, and frees what that took. @internal */
  disconnect(): void {}

  /** @internal */
  override invalidate(_bits: number, name?: string): void {
    if (name) expireLease(this, name);
    if (name === 'label' && this.sceneView) this.sceneView.canvas.ariaLabel = this.parsed.label;
    if (name === 'controls' || name === 'wheel') this.controlSettings.configure();
    if (name === 'controls') this.sceneView?.camera?.driver.dropView();
    this.requestFrame();
  }

  /** @internal */
  requestFrame(): void {
    this.sceneView?.requestFrame();
  }

  /** The slots that lie over the canvas. `loading` goes between them. @internal */
  renderSlots(loading?: TemplateResult): TemplateResult {
    const failure = this.sceneView?.frameLoop.failure;
    const attribution = !failure && this.sceneHost?.attribution;
    return html`${attribution ? html`<small part="attribution">${attribution}</small>` : nothing}<slot name="overlay" ?hidden=${!!failure}></slot>${loading}
      <slot name="fallback" ?hidden=${!failure}>${failure ? `This 3D scene cannot be shown. ${failure.message}` : nothing}</slot>`;
  }

  /** Lit would adopt the styles here, once, which fails in another document. @internal */
  override createRenderRoot(): ShadowRoot {
    return this.attachShadow((this.constructor as typeof ViewElement).shadowRootOptions);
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
    return this.sceneView?.input.hover.shape ?? null;
  }

  /** Counts of what the last frame drew. @public */
  get stats(): Stats {
    const { sceneView } = this;
    return sceneView ? settled(sceneView.frameLoop.stats, sceneView.host.store) : NO_STATS;
  }

  /** Resolves once every change so far is on the canvas, with loads done or failed. Rejects where there is no renderer. @public */
  whenRendered(): Promise<void> {
    return this.currentView()?.frameLoop.whenRendered() ?? Promise.resolve();
  }

  /** A picture of the scene, at any size. @public */
  async toBlob(options: SnapshotOptions = {}): Promise<Blob> {
    const { snapshot } = await heavyDutyCode.import();
    return snapshot(this, options);
  }

  /** What is at a pixel, or first along a ray. With `snap`, the corner, centre or edge near a pixel. @public */
  pick(xOrRay: number | Ray, y?: number, options?: PickOptions): Hit | null {
    const sceneView = this.currentView();
    if (sceneView && options?.snap) return snapHit(sceneView.host, xOrRay, y, sceneView.view());
    return this.#hits(xOrRay, y, false)[0] ?? null;
  }

  /** Every triangle at a pixel or along a ray, back faces too, from near to far. @public */
  pickAll(xOrRay: number | Ray, y?: number): Hit[] {
    return this.#hits(xOrRay, y, true);
  }

  #hits(xOrRay: number | Ray, y: number | undefined, all: boolean): Hit[] {
    const sceneView = this.currentView();
    return sceneView ? pickHits(sceneView.host, xOrRay, y, all, null, sceneView.view()) : [];
  }

  /** The elements that touch a rectangle of pixels, in document order, hidden behind others or not. @public */
  pickRegion(rect: Rect): D3Node[] {
    const sceneView = this.currentView();
    return sceneView ? pickElements(sceneView.host, rect, sceneView.view()) : [];
  }
}
