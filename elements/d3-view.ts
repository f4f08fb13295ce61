import { html, type TemplateResult } from 'lit';
import { LabelVisibility } from '../src/labels/visibility.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import type { SceneHost } from './core/host.js';
import { LateCode } from './core/late-code.js';
import { endLeases } from './core/leases.js';
import { Probes } from './core/probes.js';
import { type Expected, reference, referenced, reportMissing, reportReference, tagged, targetOf } from './core/references.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import type { D3Camera } from './d3-camera.js';
import './d3-scene.js';
import type { D3Scene } from './d3-scene.js';
import { assignSlots } from './scene/slots.js';
import { ViewElement } from './scene/view-element.js';
import { SceneView } from './scene/view.js';

const changesCode = new LateCode('code for views', () => import('./scene/view-changes.js'));

const attributes = {
  for: { kind: reference, dirties: 0, doc: 'The `<d3-scene>` that it shows. Default: the one that it is in.' },
  camera: { kind: reference, dirties: 0, doc: "A `<d3-camera>` of that scene. Default: the scene's own." },
};

/** Shows a scene again, through another of its cameras. A block, by default full width at 16:9. */
export class D3View extends withAttributes(ViewElement, attributes) {
  /** @internal */
  override sceneHost: SceneHost | null = null;
  /** @internal */
  override sceneView: SceneView | undefined = undefined;
  /** Its colours follow its own place in the page. @internal */
  readonly probes: Probes = new Probes();
  /** Lasts as long as `sceneView`. */
  #connection?: AbortController;
  #stale = false;
  /** Having no `for` is reported once. */
  #complained = false;

  override connectedCallback(): void {
    super.connectedCallback();
    if (!SIMULATED_DOM) assignSlots(this);
    this.invalidate(0);
  }

  /** References are followed in a microtask, by when the markup that came with it has been upgraded. @internal */
  override invalidate(bits: number, name?: string): void {
    super.invalidate(bits, name);
    if (!this.#stale) queueMicrotask(() => this.currentView());
    this.#stale = true;
  }

  /** @internal */
  override currentView(): SceneView | undefined {
    for (const name of ['for', 'camera']) if (this.leases?.[name]) targetOf(this, name)?.reread();
    if (this.#stale && this.isConnected && !SIMULATED_DOM) this.#follow();
    this.#stale = false;
    return this.sceneView;
  }

  #required<T>(name: 'for' | 'camera', expected: Expected<T>): T | null {
    reportMissing(this, name, `nothing has that id; expected ${expected.what}`);
    return referenced(this, name, expected);
  }

  #findScene(): D3Scene | null {
    if (this.parsed.for) return this.#required('for', tagged<D3Scene>('d3-scene'));
    const around = this.closest<D3Scene>('d3-scene');
    // A framework may set `for` a moment later.
    if (!around && !this.#complained) {
      this.#complained = true;
      setTimeout(() => this.isConnected && !this.parsed.for && reportError(this, 'it needs `for`: the id of a <d3-scene>'));
    }
    return around;
  }

  #findCamera(scene: D3Scene): D3Camera | null {
    const camera = this.#required('camera', tagged<D3Camera>('d3-camera'));
    if (!camera?.isConnected || camera.sceneHost === scene.sceneHost) return camera;
    reportReference(this, 'camera', targetOf(this, 'camera')!, 'that camera is not in the scene that this view shows');
    return null;
  }

  #follow(): void {
    const scene = this.#findScene();
    const camera = scene && this.#findCamera(scene);
    const host = scene && (camera || !this.parsed.camera) ? scene.sceneHost : null;
    if (this.sceneHost && this.sceneHost !== host) {
      this.disconnect();
      return this.#follow();
    }
    if (!host) return;
    if (!this.sceneView) {
      const { signal } = (this.#connection = new AbortController());
      this.sceneHost = host;
      this.sceneView = new SceneView(host, this, (start) => start(signal));
      this.requestUpdate();
      this.performUpdate();
    }
    this.sceneView.ownCamera = camera;
    changesCode.use(this, 0)?.followChanges(host);
    this.requestFrame();
  }

  /** @internal */
  override disconnect(): void {
    const { sceneView } = this;
    if (!sceneView) return;
    const { host, id } = sceneView;
    host.views.delete(sceneView);
    this.#connection!.abort();
    LabelVisibility.of(host.store, id).destroy();
    changesCode.module?.followChanges(host);
    endLeases(this);
    this.sceneHost = null;
    this.sceneView = undefined;
  }

  /** @internal */
  override render(): TemplateResult {
    const { sceneView } = this;
    return html`${sceneView?.canvas}${this.probes.container}${sceneView?.input.render()}${this.renderSlots()}`;
  }
}

define('d3-view', D3View);
