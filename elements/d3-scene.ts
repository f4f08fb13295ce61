import { html, nothing, type TemplateResult } from 'lit';
import { AnchorOcclusion } from '../src/labels/occlusion.js';
import type { Vec2 } from '../src/math/types.js';
import { LOOK } from '../src/scene/changes.js';
import { NO_CULL } from '../src/scene/store.js';
import { ROOT } from '../src/scene/tree.js';
import { boolean, keyword, nonNegative, positive, vector } from '../src/values/kinds.js';
import { define, withAttributes } from './core/attributes.js';
import { SceneHost } from './core/host.js';
import { onSlotChange, placeOrphans } from './core/placement.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { writeWrapper } from './core/wrappers.js';
import './d3-camera.js';
import type { D3Camera } from './d3-camera.js';
import type { Input } from './events/input.js';
import { effectAttributes, loadEffects } from './scene/effects.js';
import type { FrameLoop } from './scene/frame-loop.js';
import { prepareWhenIdle } from './scene/idle.js';
import { RendererManager } from './scene/renderer-manager.js';
import { assignSlots } from './scene/slots.js';
import { ViewElement } from './scene/view-element.js';
import { SceneView } from './scene/view.js';
import './styles/at-once.js';
import { auditWhileSeen } from './styles/audits.js';

const pixels = vector<Vec2>(2, 'a width and a height, 1 or more', { holds: (sides) => Math.min(...sides) >= 1 });

const attributes = {
  ...effectAttributes,
  renderer: {
    kind: keyword('webgpu', 'webgl', 'none'),
    dirties: 0,
    doc: 'Insists on one renderer. As a property, it reads the one in use.',
  },
  toneMapping: {
    kind: keyword('neutral', 'none'),
    initial: 'neutral',
    dirties: 0,
    doc: 'How bright light on lit surfaces is brought into range: by Khronos PBR Neutral, or clipped.',
  },
  exposure: { kind: nonNegative, initial: 1, dirties: 0, doc: 'Multiplies the light on lit surfaces.' },
  detail: {
    kind: nonNegative,
    initial: 0.5,
    dirties: 0,
    doc: 'The most error, in device pixels, that simpler geometry may bring. 0 draws everything.',
  },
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
export class D3Scene extends withAttributes(ViewElement, attributes) {
  static {
    Object.defineProperty(this.prototype, 'renderer', {
      ...Object.getOwnPropertyDescriptor(Object.getPrototypeOf(this.prototype), 'renderer'),
      get(this: D3Scene): string {
        const { rendering } = this.sceneHost;
        if (!rendering) return this.parsed.renderer ?? 'none';
        return rendering.current ? 'webgpu' : rendering.fallback ? 'webgl' : 'none';
      },
    });
  }

  /** @internal */
  override readonly sceneHost: SceneHost = new SceneHost(this);
  /** @internal */
  override readonly sceneView: SceneView = new SceneView(this.sceneHost, this, (start) => this.sceneHost.whileConnected(start));
  /** @internal */
  readonly frameLoop: FrameLoop = this.sceneView.frameLoop;
  /** @internal */
  readonly input: Input = this.sceneView.input;
  /** How much of the latest download has come, where that is known. @internal */
  progress?: number;

  constructor() {
    super();
    this.sceneHost.whileConnected((signal) => {
      auditWhileSeen(this.sceneHost, signal);
      this.sceneHost.rendering = new RendererManager(this.sceneHost, signal);
    });
    prepareWhenIdle(this.sceneHost, this.frameLoop);
    this.sceneHost.builtInCamera = document.createElement('d3-camera') as D3Camera;
    this.addEventListener('slotchange', onSlotChange);
    const { store, elements } = this.sceneHost;
    AnchorOcclusion.of(store).owners = {
      // Every element that takes the surface attributes draws surfaces, except a group, which is what `<d3-geo>` is too.
      isSolid: (row) => !!elements[row] && 'roughness' in elements[row] && !/^d3-(group|geo)$/.test(elements[row].localName),
      ownerOf: (row) => this.sceneHost.elementOf(row)!.storeRow,
    };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (!SIMULATED_DOM) {
      assignSlots(this);
      this.sceneHost.connect();
      this.sceneHost.cascade.connect();
      loadEffects(this);
    }
    placeOrphans();
  }

  /** @internal */
  override disconnect(): void {
    this.sceneHost.disconnect();
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (bits & LOOK) writeWrapper(this.sceneHost.store, ROOT, this, this.parsed.noCull ? NO_CULL : 0);
    if (name === 'renderer' && this.renderer !== (this.parsed.renderer ?? 'webgpu')) void this.sceneHost.rendering?.start();
    super.invalidate(bits, name);
  }

  /** @internal */
  override requestFrame(): void {
    this.sceneHost.requestFrame();
  }

  /** @internal */
  override render(): TemplateResult {
    const { canvas, probes, builtInCamera, loads } = this.sceneHost;
    const { failure } = this.frameLoop;
    if (!loads.size) this.progress = undefined;
    const loading = html`<slot name="loading" ?hidden=${!loads.size || !!failure}>
      <progress part="progress" aria-label="Loading" value=${this.progress ?? nothing}></progress>
    </slot>`;
    return html`${canvas}${probes.container}${builtInCamera}${this.input.render()}${this.renderSlots(loading)}`;
  }

  /** The features in use that the present renderer leaves out. @public */
  get unsupported(): string[] {
    return this.sceneHost.rendering?.fallback?.unsupported ?? [];
  }

  /** The last camera with `active`, else the first, else a built-in one. @public */
  get camera(): D3Camera {
    return this.sceneHost.camera as D3Camera;
  }
}

define('d3-scene', D3Scene);
