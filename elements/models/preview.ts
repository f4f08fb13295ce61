// Shows the nodes that a reader has given so far. They have no parts or clips: those come with the whole model.
import { cached } from '../../src/math/arrays.js';
import type { Asset } from '../../src/models/asset.js';
import { ModelInstance } from '../../src/models/instance.js';
import type { D3Model } from '../d3-model.js';
import type { D3Part } from '../d3-part.js';
import { ModelController } from './controller.js';
import type { LoadedAsset } from './open.js';
import { overriddenBy } from './overridden.js';

/** Nodes whose rows are made or freed between two looks at the clock. */
const STEP = 256;

export class PreviewController extends ModelController {
  readonly #instances = new Map<Asset, ModelInstance>();
  /** The rows of the whole model, once `replace` has begun them. */
  #whole?: ModelInstance;

  /** `batches` grows as the reader goes on. */
  constructor(
    model: D3Model,
    empty: LoadedAsset,
    readonly batches: readonly Asset[],
  ) {
    super(model, empty);
    this.instance.store.previews++;
  }

  override sync(): void {
    for (const batch of this.batches) cached(this.#instances, batch, () => this.#begin(batch)).grow(Infinity);
  }

  #begin(asset: Asset): ModelInstance {
    const { store, root } = this.instance;
    const instance = new ModelInstance(store, root, asset, true);
    instance.override(root, overriddenBy(this.model));
    return instance;
  }

  /** Makes the rows of a batch ahead of `sync`, in short steps. */
  *add(batch: Asset): Generator<void> {
    const instance = cached(this.#instances, batch, () => this.#begin(batch));
    while (instance.grow(STEP)) yield;
  }

  /** Frees the rows of the batches and makes those of the whole model, in short steps. */
  *replace(whole: Asset): Generator<void> {
    for (const instance of this.#instances.values()) while (instance.destroy(STEP)) yield;
    this.#whole = this.#begin(whole);
    while (this.#whole.grow(STEP)) yield;
  }

  /** Gives up the rows that `replace` has made. */
  takeWhole(): ModelInstance | undefined {
    const whole = this.#whole;
    this.#whole = undefined;
    return whole;
  }

  override overrideMaterials(element: D3Model | D3Part): void {
    if (element !== this.model) return;
    const key = overriddenBy(element);
    for (const instance of this.#instances.values()) instance.override(element.storeRow, key);
  }

  override attach(): void {}

  override pose(): void {}

  override destroy(): void {
    super.destroy();
    this.instance.store.previews--;
    for (const instance of this.#instances.values()) instance.destroy();
    this.#whole?.destroy();
  }
}
