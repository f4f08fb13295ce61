// Shows the nodes that a reader has given so far. They have no parts or clips: those come with the whole model.
import type { Asset } from '../../src/models/asset.js';
import { ModelInstance } from '../../src/models/instance.js';
import type { D3Model } from '../d3-model.js';
import type { D3Part } from '../d3-part.js';
import { ModelController } from './controller.js';
import type { LoadedAsset } from './open.js';

export class PreviewController extends ModelController {
  readonly #instances: ModelInstance[] = [];

  /** `batches` grows as the reader goes on. */
  constructor(
    model: D3Model,
    empty: LoadedAsset,
    readonly batches: readonly Asset[],
  ) {
    super(model, empty);
  }

  override sync(): void {
    const { store, root } = this.instance;
    for (const batch of this.batches.slice(this.#instances.length)) this.#instances.push(new ModelInstance(store, root, batch));
    this.overrideMaterials(this.model);
  }

  override overrideMaterials(element: D3Model | D3Part): void {
    if (element !== this.model) return;
    const key = this.overriddenBy(element);
    for (const instance of this.#instances) instance.override(element.storeRow, key);
  }

  override attach(): void {}

  override pose(): void {}

  override destroy(): void {
    super.destroy();
    for (const instance of this.#instances) instance.destroy();
  }
}
