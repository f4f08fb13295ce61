import type { PartTree } from '../src/models/parts.js';
import { LOOK, STYLE } from '../src/scene/changes.js';
import { boolean, nonNegative, text } from '../src/values/kinds.js';
import { announce, reportError } from './core/announce.js';
import { D3Assembly } from './core/assembly.js';
import { define, withAttributes } from './core/attributes.js';
import { POSE, SOURCE } from './core/dirty.js';
import { lease } from './core/leases.js';
import type { D3Node } from './core/node.js';
import { SIMULATED_DOM } from './core/simulated-dom.js';
import { dataCode } from './data/code.js';
import type { D3Part } from './d3-part.js';
import type { ModelController } from './models/controller.js';
import { loadModel, type ModelLoad, modelSource } from './models/load.js';
import type { LoadedAsset } from './models/open.js';
import { pointAttributes } from './models/point-attributes.js';

// So that a bundle of this tag alone can add a format.
export { defineFormat } from './models/formats.js';

const attributes = {
  src: {
    kind: modelSource,
    dirties: SOURCE,
    doc: 'A glTF, GLB, STL, OBJ, PLY, IFC, STEP, IGES, 3MF, LAS or LAZ: a URL, or as a property a `File`, or a list of its files.',
  },
  variant: { kind: text, dirties: SOURCE, doc: "One of its `variants`, whose materials replace the file's own." },
  noLights: { kind: boolean, initial: false, dirties: SOURCE, doc: "Leaves out the file's lights." },
  animation: { kind: text, dirties: POSE, doc: 'The name of a clip, which plays in a loop.' },
  paused: { kind: boolean, initial: false, dirties: POSE, doc: 'Holds the clip still.' },
  currentTime: {
    kind: nonNegative,
    initial: 0,
    dirties: POSE,
    doc: 'Seconds into the clip. The property follows it as it plays.',
  },
  ...pointAttributes,
};

/** A model from a file. Surface attributes written on it replace those of the file's materials. */
export class D3Model extends withAttributes(D3Assembly, attributes) {
  /** Its `<d3-part>`s that are in a scene. @internal */
  partElements?: Set<D3Part> = undefined;
  /** @internal */
  controller?: ModelController = undefined;
  /** `play()` was called, so the first clip stands in for a missing `animation`, and reduced motion is overruled. @internal */
  started = false;
  /** The `id` of the load whose end it has announced. */
  #announced = 0;

  get #asset(): LoadedAsset | undefined {
    this.sceneHost?.flush();
    return this.controller?.asset;
  }

  /** The names of its nodes, each different; empty until it has loaded. @public */
  get parts(): readonly string[] {
    return this.#asset?.parts.names ?? [];
  }

  /** Its named nodes as `{ name, id, type, children }`, from the root; null until it has loaded. @public */
  get tree(): PartTree | null {
    const asset = this.#asset;
    return asset && this.#announced ? asset.parts.tree : null;
  }

  /** The names of its sets of materials. @public */
  get variants(): readonly string[] {
    return this.#asset?.variants ?? [];
  }

  /** What its file uses and is drawn without, such as the names of glTF extensions. @public */
  get ignored(): readonly string[] {
    return this.#asset?.ignored ?? [];
  }

  /** Resolves, once it has loaded, to what the file says of the node with that name or id: plain JSON, and `{}` if nothing. @public */
  async propertiesOf(name: string): Promise<Record<string, unknown>> {
    this.sceneHost?.flush();
    const asset = await (this.leases?.src?.resource as ModelLoad | undefined)?.result;
    if (!asset) throw new Error('propertiesOf(): no model has loaded');
    return asset.propertiesOf(name);
  }

  /** The names of its clips. @public */
  get animations(): readonly string[] {
    return this.#asset?.clips.map((clip) => clip.name) ?? [];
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
  override partAt(row: number): { name: string | null; element?: D3Node } {
    return this.controller?.partAt(row, this) ?? { name: null };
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
    this.controller ??= load?.asset?.createController(this);
    this.controller?.sync();
    if (load?.asset?.hasPoints) dataCode.use(this, SOURCE);
    if (!load || load.loading || this.#announced) return;
    this.#announced = load.id;
    for (const problem of load.problems) reportError(this, problem);
    if (load.asset) announce(this, 'd3-load');
  }
}

define('d3-model', D3Model);
