// Keeps the GPU's copy of a store up to date, and draws it for any number of viewports. All that it holds can be rebuilt from the store.
import { put } from '../src/math/arrays.js';
import { type Changes, CONTENT, EVERYTHING, STYLE } from '../src/scene/changes.js';
import type { Store } from '../src/scene/store.js';
import { ROOT } from '../src/scene/tree.js';
import { ROW } from './common.wgsl.js';
import type { Gpu } from './device.js';
import { encodeFrame } from './encode.js';
import { Frame, type FrameRequest } from './frame.js';
import type { Resources } from './memory/resources.js';
import type { Feature, Painter, Pass } from './painter.js';
import { GpuScene } from './scene.js';
import { surfaceFeature } from './surfaces/feature.js';
import type { Viewport } from './viewport.js';

export class Renderer {
  readonly scene: GpuScene;
  readonly resources: Resources;
  /** Hears why a row is not drawn, or `ROOT` and why a whole kind is not. */
  onError: (row: number, error: unknown) => void = (_, error) => console.error(error);
  /** Rows that would take `resources.contentBytes` past this are refused. */
  budget = Infinity;

  readonly #changes: Changes;
  readonly #installed = new Set<Feature>();
  readonly #painterOfKind = new Map<string, Painter>();
  readonly #painterOfRow: (Painter | undefined)[] = [];
  readonly #passes: Pass[] = [];
  /** Rows that were refused are not tried again until they show something else. */
  readonly #refusedRows = new Set<number>();
  readonly #reportedRefusals = new Set<string>();
  #destroyed = false;

  /** It always has `surfaceFeature`. `features` is read again before each frame, so it may grow. */
  constructor(
    readonly gpu: Gpu,
    readonly store: Store,
    readonly features: Iterable<Feature> = [],
  ) {
    this.scene = new GpuScene(gpu, store, (row, error) => this.onError(row, error));
    this.resources = this.scene.resources;
    this.#changes = store.watch();
    this.#install(surfaceFeature);
  }

  #install(feature: Feature): void {
    const { painters = {}, passes = [], services = [] } = feature;
    const { scene, store } = this;
    this.#installed.add(feature);
    for (const Class of services) scene.shared(Class);
    for (const kind in painters) this.#painterOfKind.set(kind, scene.shared(painters[kind]));
    for (const Class of passes) {
      const pass = scene.shared(Class);
      if (!this.#passes.includes(pass)) this.#passes[pass.first ? 'unshift' : 'push'](pass);
    }
    // A new pass must hear of every row, and a new painter of those that had none.
    for (let row = 0; row < store.size; row++) if (passes.length || !this.#painterOfRow[row]) this.#changes.add(row, EVERYTHING);
  }

  /** Brings the GPU's copy up to date with the store, which also frees what removed rows held. */
  sync(): void {
    const { store, scene } = this;
    const changes = this.#changes;
    store.update();
    for (const feature of this.features) if (!this.#installed.has(feature)) this.#install(feature);
    if (!changes.count) return;
    scene.rows.reserve(store.size * ROW.words);
    for (let index = 0; index < changes.count; index++) this.#syncRow(changes.rows[index], changes.bits[changes.rows[index]]);
    for (const listener of [scene.clips, ...this.#painterOfKind.values(), ...this.#passes]) listener.sync?.(changes);
    changes.clear();
  }

  #syncRow(row: number, bits: number): void {
    const { store, resources } = this;
    const content = store.shown(row);
    if (this.#refusedRows.size && this.#refusedRows.has(row)) {
      if (content && !(bits & (CONTENT | STYLE))) return;
      this.#refusedRows.delete(row);
    }
    const waits = store.mapping.active && !this.scene.colormaps && (store.mapping.rows.has(row) || content?.contours);
    const painter = content && !waits ? this.#painterOfKind.get(content.kind) : undefined;
    if (painter !== this.#painterOfRow[row]) {
      this.#painterOfRow[row]?.remove(row);
      put(this.#painterOfRow, row, painter);
      bits = EVERYTHING;
    }
    // A pass, such as that of edges, may draw a row that waits.
    if (content && (painter || waits)) this.scene.rows.write(store, row, content, waits ? EVERYTHING : bits);
    if (!painter) return;
    try {
      const { contentBytes } = resources;
      painter.set(row, content!, bits);
      if (resources.contentBytes <= this.budget || resources.contentBytes <= contentBytes) return;
      painter.remove(row);
      this.#painterOfRow[row] = undefined;
      this.#refusedRows.add(row);
      this.onError(row, 'the GPU is out of memory, so it is not drawn');
    } catch (error) {
      this.onError(row, error);
    }
  }

  /** Draws a frame now, unless a pipeline is still compiling: then the target is untouched, and `frame.compiling` says what to wait for. */
  draw(viewport: Viewport, request: FrameRequest): Frame {
    if (this.#destroyed) throw new Error('the renderer has been destroyed');
    if (viewport.scene !== this.scene) throw new Error('the viewport belongs to another renderer');
    const { scene } = this;
    this.store.layOut(request.wholeView ?? request.view);
    this.sync();
    const frame = new Frame(scene, viewport, request, (row) => this.#painterOfRow[row]);
    for (const pass of this.#passes) pass.begin?.(frame);
    for (const part of [scene.clips, ...this.#painterOfKind.values(), ...this.#passes]) part?.prepare?.(frame);
    // One of those may have taken the scene's first image.
    scene.images?.prepare(frame);
    this.resources.upload();
    this.resources.submit((encoder) => encodeFrame(frame, encoder));
    for (const refusal of frame.refusals) {
      if (this.#reportedRefusals.has(refusal)) continue;
      this.#reportedRefusals.add(refusal);
      this.onError(ROOT, refusal);
    }
    return frame;
  }

  /** Resolves once the whole picture has been submitted. */
  async render(viewport: Viewport, request: FrameRequest): Promise<Frame> {
    for (;;) {
      const frame = this.draw(viewport, { ...request, final: true });
      if (!frame.compiling.length && !frame.work.length && frame.refineIn === Infinity && !(await frame.lacking)) return frame;
      await Promise.all([...frame.compiling, ...frame.work]);
    }
  }

  /** Frees all that it and its viewports hold on the GPU. */
  destroy(): void {
    this.#destroyed = true;
    this.store.unwatch(this.#changes);
    this.resources.destroy();
  }
}
