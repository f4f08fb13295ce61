// The base of every element in a scene. A write only marks the element; `commit` later copies its values into its row.
import type { Feature } from '../../gpu/painter.js';
import { read } from '../../src/camera/arguments.js';
import { screenRectOf } from '../../src/camera/screen-rect.js';
import { project } from '../../src/camera/view.js';
import { AFFINE, invert, scaleAndMove, setEuler, setMatrix, setQuaternion, toMatrix, transform } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import type { Bounds, Vec3 } from '../../src/math/types.js';
import { ORIGIN } from '../../src/math/vectors.js';
import type { RowHit } from '../../src/picking/cast.js';
import { INHERITED, LOOK, STYLE, TRANSFORM } from '../../src/scene/changes.js';
import type { Content } from '../../src/scene/content.js';
import { boundsOfReach, viewTest } from '../../src/scene/measure.js';
import { HIDDEN, NO_CULL, PICKS_PARENT, UNPICKABLE } from '../../src/scene/store.js';
import type { Style } from '../../src/scene/style.js';
import { NONE } from '../../src/scene/tree.js';
import { vector3 } from '../../src/values/kinds.js';
import { reportError } from './announce.js';
import { attributed, declarationsOf, withAttributes } from './attributes.js';
import { colorOf } from './colors.js';
import { ACCESSIBLE_NAME, ANIMATED, CASCADE, QUEUED } from './dirty.js';
import { ownValueOf } from './data-attributes.js';
import type { SceneHost } from './host.js';
import { pictureOf, rereadImages } from './images.js';
import { LateCode } from './late-code.js';
import { ghostCode } from './late-features.js';
import { endLeases, expireLease, type LeaseHolder } from './leases.js';
import { nodeAttributes } from './node-attributes.js';
import { forgetOrphan, place } from './placement.js';
import type { Resolved } from './references.js';
import { SIMULATED_DOM } from './simulated-dom.js';

/** d3-scene.ts merges `scene: D3Scene` into this, as tags do into `HTMLElementTagNameMap`, so that core/ need not import a tag. */
export interface ElementTypes {
  [role: string]: HTMLElement;
}

const PICK_FLAGS = { self: 0, parent: PICKS_PARENT, none: UNPICKABLE };

/** Made on first use: few nodes ever have a state. */
const internals = new WeakMap<Element, ElementInternals>();

/** A server has no DOM, and may still import the library. */
export const BaseElement = globalThis.HTMLElement ?? class {};

export class D3Node extends withAttributes(attributed(BaseElement), nodeAttributes) {
  /** What the renderer needs to draw it, beyond surfaces. @internal */
  static readonly feature?: Feature | LateCode<{ feature: Feature }>;

  /** Null while it is in no scene. @internal */
  sceneHost: SceneHost | null = null;
  /** @internal */
  storeRow = NONE;
  /** @internal */
  leases: LeaseHolder['leases'] = undefined;
  #dirtyBits = 0;
  /** All that was ever dirtied. A new row has the defaults for the rest. */
  #writtenBits = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.isConnected) place(this);
  }

  disconnectedCallback(): void {
    // It keeps its row until the next commit, in case it is only being moved.
    if (this.sceneHost) this.invalidate(0);
    else forgetOrphan(this);
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (name && this.leases) expireLease(this, name);
    this.#writtenBits |= bits;
    if (!this.sceneHost) return;
    if (!this.#dirtyBits) this.sceneHost.queue(this);
    this.#dirtyBits |= bits | QUEUED;
  }

  /** @internal */
  requestFrame(): void {
    this.sceneHost?.requestFrame();
  }

  /** Called when it has been given a row. @internal */
  enter(host: SceneHost, row: number): void {
    this.sceneHost = host;
    this.storeRow = row;
    const { feature } = this.constructor as typeof D3Node;
    if (feature instanceof LateCode) feature.use(this, 0);
    else if (feature) host.features.add(feature);
    this.invalidate(this.#writtenBits | ~(INHERITED | ACCESSIBLE_NAME | CASCADE | ANIMATED));
  }

  /** Called before it loses its row. An override frees what it holds, then calls this. @internal */
  leave(): void {
    this.sceneHost!.cascade.left(this);
    endLeases(this);
    this.sceneHost!.setLabelled(this, false);
    this.sceneHost = null;
    this.storeRow = NONE;
    this.#dirtyBits = 0;
  }

  /** Called by the host in whose queue it is. Gives the dirty groups, or QUEUED for a change that has none. @internal */
  dequeue(host: SceneHost): number {
    if (host !== this.sceneHost) return 0;
    if (!this.isConnected) {
      host.placement.remove(this);
      return 0;
    }
    const bits = this.#dirtyBits;
    this.#dirtyBits = 0;
    if (bits & CASCADE) host.cascade.touch(this);
    if (bits & ANIMATED) host.cascade.mayAnimate();
    try {
      this.commit(bits);
    } catch (error) {
      this.show(undefined);
      reportError(this, error);
    }
    return bits & ~QUEUED || QUEUED;
  }

  /** Writes what `bits` says has changed into the store. What it throws becomes a `d3-error`, and the element shows nothing. @internal */
  commit(bits: number): void {
    const { store } = this.sceneHost!;
    const { parsed: values, storeRow: row } = this;
    if (bits & TRANSFORM) {
      this.writeTransform(store.local, row * AFFINE);
      if (values.clamp) store.clamped.add(row);
      else if (store.clamped.size) store.clamped.delete(row);
      store.touch(row, TRANSFORM);
    }
    if (bits & LOOK) {
      const flags = (values.hidden || values.style ? HIDDEN : 0) | (values.noCull ? NO_CULL : 0) | PICK_FLAGS[values.pickMode];
      store.setLook(row, colorOf(this, 'color'), values.opacity, flags, this.isSet('ghost') ? values.ghost : null);
      if (values.ghost) ghostCode.use(this, 0);
      store.mapping.setValue(row, ownValueOf(this), this.painted);
    }
    if (bits & STYLE) store.setStyle(row, this.ownStyle());
    if (bits & ACCESSIBLE_NAME) this.sceneHost!.setLabelled(this, !!values.label);
  }

  /** @internal */
  writeTransform(local: Float64Array, at: number): void {
    const { matrix, quaternion, rotation, scale, position } = this.parsed;
    if (matrix) return setMatrix(local, at, matrix);
    if (quaternion) setQuaternion(local, at, quaternion);
    else setEuler(local, at, rotation[0], rotation[1], rotation[2]);
    scaleAndMove(local, at, scale, position);
  }

  /** Its written attributes that dirty STYLE, resolved. @internal */
  ownStyle(): Partial<Style> | undefined {
    let style: Record<string, unknown> | undefined;
    const { byName } = declarationsOf(this);
    for (const name of Object.keys(this.parsed)) {
      const { dirties, kind, needs } = byName[name];
      const value = this.parsed[name as 'clip'];
      if (!(dirties & STYLE)) continue;
      style ??= {};
      if (value) needs?.use(this, 0);
      if ('resolve' in kind) {
        const { resolve, field = name } = kind as Resolved<unknown>;
        const resolved = resolve(this, name);
        if (resolved !== undefined) style[field] = resolved;
      } else if (kind.type === 'image') style[name] = pictureOf(this, name);
      else style[name] = kind.type === 'color' ? colorOf(this, name) : value;
    }
    if (style?.clip) style.clip = { row: this.storeRow, planes: style.clip };
    // Cuts add up, so `none` leaves those above it.
    else delete style?.clip;
    return style;
  }

  /** For a hit on one of its element-less rows: the name of that part, and the element that stands for it, if any. @internal */
  partAt?(row: number): { name: string | null; element?: D3Node };
  /** For such a hit: what its data says of the thing that was hit. @internal */
  propertiesAt?(hit: RowHit): Record<string, unknown> | undefined;
  /** A node that has this links its own row into the tree. It is told what is above it in the DOM whenever that changes. @internal */
  placeItself?(above: D3Node | undefined, wrappers?: Element[]): void;

  /** The rows whose subtrees it stands for. @internal */
  get storeRows(): number[] {
    return [this.storeRow];
  }

  /** Its own space is in data units, which hits below it report. @internal */
  declare readonly holdsData?: boolean;

  /** Sets what its row shows. @internal */
  show(content: Content | undefined): void {
    this.sceneHost?.store.setContent(this.storeRow, content);
  }

  /** Rereads the canvases that it shows, and the `geometry()` of a shape. @public */
  refresh(): void {
    rereadImages(this);
  }

  /** Every call gives the same object, since both a subclass and the library may need it. @internal */
  override attachInternals(): ElementInternals {
    return cached(internals, this, () => super.attachInternals());
  }

  /** @internal */
  override animate(...given: Parameters<Element['animate']>): Animation {
    const animation = super.animate(...given);
    this.invalidate(ANIMATED);
    return animation;
  }

  /** The rectangle of the window that it and its subtree cover, for a tooltip to anchor to. @public */
  override getBoundingClientRect(): DOMRect {
    const host = this.isConnected && !SIMULATED_DOM && this.sceneHost;
    // A tooltip belongs in the view that the pointer is on it in.
    const shownIn = host && ([...host.views].find(({ input }) => input.hover.isWithin(this)) ?? host.main);
    if (!host || !shownIn || !shownIn.size.width) return super.getBoundingClientRect();
    const view = shownIn.view();
    if (!this.sceneHost || host.store.flags[this.storeRow] & HIDDEN) return new DOMRect();
    const rect = screenRectOf(host.store, this.storeRows, view) ?? {
      ...project(view, this.toWorld(ORIGIN)),
      width: 0,
      height: 0,
    };
    return shownIn.input.clientRectOf(rect);
  }

  /** While it lasts, the pointer's events come here, and their `hit` sees through this subtree. */
  override setPointerCapture(pointerId: number): void {
    this.sceneHost?.routerOf(pointerId).capture(this, pointerId);
  }

  override releasePointerCapture(pointerId: number): void {
    this.sceneHost?.routerOf(pointerId).release(this, pointerId);
  }

  override hasPointerCapture(pointerId: number): boolean {
    return !!this.sceneHost?.routerOf(pointerId).hasCapture(this, pointerId);
  }

  /** The scene that it is in, or null. @public */
  get scene(): ElementTypes['scene'] | null {
    return this.isConnected ? (this.sceneHost?.scene ?? null) : null;
  }

  /** Outside a scene, only its own transform. @internal */
  protected get worldAffine(): Float64Array {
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
    const inverse = local ? this.#inverseAffine : undefined;
    return this.sceneHost && inverse !== null ? boundsOfReach(this.sceneHost.store.reach(this.storeRows), inverse) : null;
  }

  /** Whether the box of anything in its subtree touches the camera's view. @public */
  get inView(): boolean {
    const view = this.sceneHost?.view();
    const store = this.sceneHost?.store;
    return !!store && store.subtrees(this.storeRows).some(viewTest(store, view!));
  }
}
