import { LOOK, STYLE } from '../src/scene/changes.js';
import { boolean, length, nonNegative, text } from '../src/values/kinds.js';
import { announce, reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { POSE, SOURCE } from './core/dirty.js';
import { lease } from './core/leases.js';
import { D3Surface } from './core/shape.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import type { D3Part } from './d3-part.js';
import type { ModelController } from './models/controller.js';
import { loadModel, modelSource } from './models/load.js';

const attributes = {
  src: {
    kind: modelSource,
    dirties: SOURCE,
    doc: 'A glTF, GLB, STL, OBJ or PLY: a URL, or as a property a `File`, or a list of its files.',
  },
  animation: { kind: text, dirties: POSE, doc: 'The name of a clip, which plays in a loop.' },
  paused: { kind: boolean, initial: false, dirties: POSE, doc: 'Holds the clip still.' },
  currentTime: {
    kind: nonNegative,
    initial: 0,
    dirties: POSE,
    doc: 'Seconds into the clip. The property follows it as it plays.',
  },
  pointSize: { kind: length, initial: '2px', dirties: STYLE, doc: 'The width of the points of a point cloud.' },
};

/** A model from a file. Surface attributes written on it replace those of the file's materials. */
export class D3Model extends withAttributes(D3Surface, attributes) {
  /** Its `<d3-part>`s that are in a scene. @internal */
  partElements?: Set<D3Part> = undefined;
  /** @internal */
  controller?: ModelController = undefined;
  /** `play()` was called, so the first clip stands in for a missing `animation`, and reduced motion is overruled. @internal */
  started = false;
  /** The `id` of the load whose end it has announced. */
  #announced = 0;

  /** The names of its nodes, each different; empty until it has loaded. @public */
  get parts(): readonly string[] {
    this.sceneHost?.flush();
    return this.controller?.asset.parts ?? [];
  }

  /** The names of its clips. @public */
  get animations(): readonly string[] {
    this.sceneHost?.flush();
    return this.controller?.asset.clips.map((clip) => clip.name) ?? [];
  }

  /** Plays the clip that `animation` names, or else the first. @public */
  play(): void {
    this.paused = false;
    this.started = true;
  }

  /** Holds the clip where it is. @public */
  pause(): void {
    this.paused = true;
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (name === 'animation') this.controller?.rewindForNewClip();
    super.invalidate(bits, name);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    if (bits & SOURCE) this.#syncSource();
    if (bits & (LOOK | STYLE)) this.controller?.overrideMaterials(this);
    if (bits & (POSE | SOURCE)) this.controller?.pose();
  }

  /** @internal */
  override leave(): void {
    this.#destroyController();
    super.leave();
  }

  /** @internal */
  override partAt(row: number): { name: string | null } {
    return { name: this.controller?.instance.partAt(row) ?? null };
  }

  #destroyController(): void {
    this.controller?.destroy();
    this.controller = undefined;
  }

  #syncSource(): void {
    const { src } = this.parsed;
    const load = src && !SIMULATED_DOM ? lease(this, 'src', src, () => loadModel(src)).resource : undefined;
    if (load?.asset !== this.controller?.asset) this.#destroyController();
    if (load?.id !== this.#announced) this.#announced = 0;
    if (!load || load.loading) return;
    this.controller ??= load.asset?.createController(this);
    if (this.#announced) return;
    this.#announced = load.id;
    for (const problem of load.problems) reportError(this, problem);
    if (load.asset) announce(this, 'd3-load');
  }
}

define('d3-model', D3Model);
