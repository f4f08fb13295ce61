// The base of every element in a scene. A write only marks the element; `commit` later copies its values into its row.
import type { Feature } from '../../gpu/painter.js';
import { read } from '../../src/camera/arguments.js';
import {
  AFFINE,
  IDENTITY,
  invert,
  scaleAndMove,
  setEuler,
  setMatrix,
  setQuaternion,
  toMatrix,
  transform,
} from '../../src/math/affine.js';
import type { Bounds, Vec3 } from '../../src/math/types.js';
import { CONTENT, INHERITED, LOOK, STYLE, TRANSFORM } from '../../src/scene/changes.js';
import type { Content } from '../../src/scene/content.js';
import { boundsOfReach, viewTest } from '../../src/scene/measure.js';
import { HIDDEN, NO_CULL, PICKS_PARENT, UNPICKABLE } from '../../src/scene/store.js';
import type { Style } from '../../src/scene/style.js';
import { NONE } from '../../src/scene/tree.js';
import { vector3 } from '../../src/values/kinds.js';
import type { D3Scene } from '../d3-scene.js';
import { announceHeld, reportError } from './announce.js';
import { attributed, catchUp, declarationsOf, follow, withAttributes } from './attributes.js';
import type { SceneHost } from './host.js';
import { pictureOf, rereadImages } from './images.js';
import { nodeAttributes } from './node-attributes.js';
import { forget, place } from './placement.js';
import { colorOf } from './resolving.js';
import type { Leases } from './shared.js';
import { readWrites } from './watching.js';

/** Bits that a subclass may give a meaning of its own. Like CONTENT, they are all set when it enters a scene. */
export const OWN_1 = 16;
export const OWN_2 = 32;
const ON_ENTRY = CONTENT | OWN_1 | OWN_2;
const QUEUED = 128;

const PICK_FLAGS = { self: 0, parent: PICKS_PARENT, none: UNPICKABLE };

/** A server has no DOM, and may still import the library. */
const BaseElement = globalThis.HTMLElement ?? class {};

export class D3Node extends withAttributes(attributed(BaseElement), nodeAttributes) {
  /** What the renderer needs to draw it, beyond surfaces. */
  static readonly feature?: Feature;

  /** Null while it is in no scene. */
  sceneHost: SceneHost | null = null;
  storeRow = NONE;
  leases?: Leases = undefined;
  #dirtyBits = 0;
  #writtenBits = 0;

  /** Attributes are heard without callbacks, so only a subclass that has its own pays for them. */
  static get observedAttributes(): string[] {
    const listens = this.prototype.attributeChangedCallback !== D3Node.prototype.attributeChangedCallback;
    return listens ? [...this.declarations.byAttribute.keys()] : [];
  }

  attributeChangedCallback(attribute: string, old: string | null, value: string | null): void;
  attributeChangedCallback(): void {}

  connectedCallback(): void {
    const { isConnected } = this;
    follow(this, isConnected);
    announceHeld(this);
    if (isConnected) place(this);
  }

  disconnectedCallback(): void {
    if (!this.isConnected) follow(this, false);
    // It keeps its row until the next commit, in case it is only being moved.
    if (this.sceneHost) this.invalidate(0);
    else forget(this);
  }

  override invalidate(bits: number, name?: string): void {
    if (name) this.leases?.drop(name);
    this.#writtenBits |= bits;
    if (!this.sceneHost) return;
    if (name === 'label') this.sceneHost.input.startMarking();
    if (!this.#dirtyBits) this.sceneHost.queue(this);
    this.#dirtyBits |= bits | QUEUED;
  }

  requestFrame(): void {
    this.sceneHost?.requestFrame();
  }

  /** It has been given a row. */
  enter(host: SceneHost, row: number): void {
    this.sceneHost = host;
    this.storeRow = row;
    // Each element brings it, as the scene may be of another copy of the library.
    host.beforeFlush.add(readWrites);
    const { feature } = this.constructor as typeof D3Node;
    if (feature) host.features.add(feature);
    if (this.values.label) host.input.startMarking();
    this.invalidate((this.#writtenBits & INHERITED) | ON_ENTRY);
  }

  /** It is about to lose its row. An override frees what it holds, then calls this. */
  leave(): void {
    this.leases?.drop();
    this.sceneHost = null;
    this.storeRow = NONE;
    this.#dirtyBits = 0;
  }

  /** The host's turn through its queue. */
  settle(host: SceneHost): void {
    if (host !== this.sceneHost) return;
    if (!this.isConnected) return host.placement.evict(this);
    const bits = this.#dirtyBits;
    this.#dirtyBits = 0;
    try {
      this.commit(bits);
    } catch (error) {
      this.show(undefined);
      reportError(this, error);
    }
  }

  /** Writes what `bits` says has changed into the store. What it throws becomes a `d3-error`, and the element shows nothing. */
  commit(bits: number): void {
    const { store } = this.sceneHost!;
    const { values, storeRow: row } = this;
    if (bits & TRANSFORM) {
      this.writeTransform(store.local, row * AFFINE);
      if (values.clamp) store.clamped.add(row);
      else if (store.clamped.size) store.clamped.delete(row);
      store.touch(row, TRANSFORM);
    }
    if (bits & LOOK) {
      const flags = (values.hidden || values.style ? HIDDEN : 0) | (values.noCull ? NO_CULL : 0) | PICK_FLAGS[values.pickMode];
      store.setLook(row, colorOf(this, 'color'), values.opacity, flags);
    }
    if (bits & STYLE) store.setStyle(row, this.ownStyle());
  }

  writeTransform(local: Float64Array, at: number): void {
    const { matrix, quaternion, rotation, scale, position } = this.values;
    if (matrix) return setMatrix(local, at, matrix);
    if (quaternion) setQuaternion(local, at, quaternion);
    else setEuler(local, at, rotation[0], rotation[1], rotation[2]);
    scaleAndMove(local, at, scale, position);
  }

  /** Its written attributes that dirty STYLE, resolved. */
  ownStyle(): Partial<Style> | undefined {
    let style: Record<string, unknown> | undefined;
    const { byName } = declarationsOf(this);
    for (const name of Object.keys(this.values)) {
      const { dirties, kind } = byName[name];
      const value = this.values[name as 'clip'];
      if (!(dirties & STYLE)) continue;
      style ??= {};
      if (kind.type === 'image') style[name] = pictureOf(this, name);
      else style[name] = kind.type === 'color' ? colorOf(this, name) : value;
    }
    if (style?.clip) style.clip = { row: this.storeRow, planes: style.clip };
    return style;
  }

  /** For a hit on one of its element-less rows: the name of that part, and the element that stands for it, if any. */
  partAt?(row: number): { name: string | null; element?: D3Node };
  /** With this, its row starts outside the tree and is its own to move. It hears what is above it in the DOM, at each placing. */
  placeItself?(above: D3Node | undefined, wrappers?: Element[]): void;
  /** The rows whose subtrees it stands for, where that is not only its own. */
  standsFor?(): number[];

  /** Sets what its row shows. */
  show(content: Content | undefined): void {
    this.sceneHost?.store.setContent(this.storeRow, content);
  }

  /** Rereads the canvases that it shows, and the `geometry()` of a shape. @public */
  refresh(): void {
    rereadImages(this);
  }

  /** While it lasts, the pointer's events come here, and their `hit` sees through this subtree. */
  override setPointerCapture(pointerId: number): void {
    this.sceneHost?.input.router?.capture(this, pointerId);
  }

  override releasePointerCapture(pointerId: number): void {
    this.sceneHost?.input.router?.release(this, pointerId);
  }

  override hasPointerCapture(pointerId: number): boolean {
    return !!this.sceneHost?.input.router?.hasCapture(this, pointerId);
  }

  /** The scene that it is in, or null. @public */
  get scene(): D3Scene | null {
    return this.isConnected ? ((this.sceneHost?.scene as D3Scene | undefined) ?? null) : null;
  }

  /** Outside a scene, only its own transform. */
  protected get worldAffine(): Float64Array {
    catchUp(this);
    const store = this.sceneHost?.flush();
    if (store && this.sceneHost) return store.world.slice(this.storeRow * AFFINE, (this.storeRow + 1) * AFFINE);
    const own = new Float64Array(AFFINE);
    this.writeTransform(own, 0);
    return own;
  }

  /** Null if a scale of 0 flattens its space. */
  get #inverseAffine(): Float64Array | null {
    const affine = this.worldAffine;
    return invert(affine, affine) ? affine : null;
  }

  /** From its own space to the world: 16 numbers, by column. @public */
  get worldMatrix(): readonly number[] {
    return Object.freeze(toMatrix(this.worldAffine));
  }

  /** A point of its own space, in world space. @public */
  toWorld(point: ArrayLike<number> | string): Vec3 {
    return transform(this.worldAffine, 0, read('toWorld(): point', vector3, point));
  }

  /** A point of world space, in its own. @public */
  toLocal(point: ArrayLike<number> | string): Vec3 {
    const inverse = this.#inverseAffine;
    if (!inverse) throw new RangeError(`<${this.localName}> is scaled by 0, so no point has one place in its space`);
    return transform(inverse, 0, read('toLocal(): point', vector3, point));
  }

  /** `{ min, max }` of it and its subtree, in world space or in its own. Null if they show nothing. @public */
  getBounds({ local = false } = {}): Bounds | null {
    this.sceneHost?.flush();
    const inverse = local ? this.#inverseAffine : IDENTITY;
    return this.sceneHost && inverse && boundsOfReach(this.sceneHost.store.reach([this.storeRow]), inverse);
  }

  /** Whether the box of anything in its subtree touches the camera's view. @public */
  get inView(): boolean {
    const view = this.sceneHost?.view();
    const store = this.sceneHost?.store;
    return !!store && store.subtrees([this.storeRow]).some(viewTest(store, view!));
  }
}
