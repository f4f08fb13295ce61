// Tiles that hold models: those of a tileset or a point cloud. Each has a row, which is hidden while it is not to be shown.
import type { View } from '../../src/camera/view.js';

import type { Geometry } from '../../src/geometry/geometry.js';
import type { ModelInstance } from '../../src/models/instance.js';
import type { RowHit } from '../../src/picking/cast.js';
import { unpackReading } from '../../src/points/readings.js';
import { HIDDEN, type Store } from '../../src/scene/store.js';
import { createSlices } from '../../src/slices.js';
import { reportIncomplete, type SourceContext } from '../../src/tiles/context.js';
import { type Choice, listShown } from '../../src/tiles/select.js';
import { rootOf } from '../../src/tiles/source.js';
import type { Drawable, Payload, Tile } from '../../src/tiles/tile.js';
import { TileView } from '../../src/tiles/volume.js';
import type { D3Tiles } from '../d3-tiles.js';
import { importReaders } from '../models/load.js';
import { overriddenBy } from '../models/overridden.js';
import type { Extent } from './extent.js';
import type { Layer } from './layer.js';

/** Tilesets are made for an error of 16 pixels, which the default `detail` of 0.5 gives. */
const PIXELS_PER_DETAIL = 32;

type TileRows = Drawable & { readonly row: number };

export class ModelLayer implements Layer {
  readonly isPyramid = false;
  readonly root: Tile;
  readonly #store: Store;
  /** By the row of their tile. */
  readonly #instances = new Map<number, ModelInstance[]>();
  #shown = new Set<number>();
  #overridden = '';

  constructor(
    readonly element: D3Tiles,
    url: string,
    readonly extent: Extent,
    readonly context: Omit<SourceContext, 'readGltf'>,
  ) {
    this.#store = element.sceneHost!.store;
    // They come while the tileset does. If they cannot, its first tile says so.
    importReaders().catch(() => undefined);
    this.root = rootOf(url, {
      ...context,
      readGltf: async (bytes, given) => (await importReaders(given.slices.signal)).readTileGltf(bytes, given),
    });
  }

  tileViewOf(view: View, ratio: number): TileView | undefined {
    const { detail } = this.element.sceneHost!.scene.parsed;
    return TileView.of(view, this.#store, this.element.storeRow, Math.max(detail * PIXELS_PER_DETAIL, 1e-9) / ratio);
  }

  async prepare({ models, extent }: Payload, signal: AbortSignal): Promise<TileRows | undefined> {
    if (!this.root.isLoaded) this.extent.set(extent);
    if (!models?.length) return undefined;
    const { addTileModel } = await importReaders(signal);
    signal.throwIfAborted();
    const store = this.#store;
    const row = store.add(this.element.storeRow);
    store.setLook(row, null, 1, HIDDEN);
    const releases = [() => store.remove(row)];
    const destroy = (): void => {
      if (releases.length) this.#instances.delete(row);
      for (const release of releases.splice(0).reverse()) release();
    };
    const report = (problem: string): void => reportIncomplete(this.context, problem);
    const options = {
      row,
      traits: { tiling: this, backdrop: this.extent.isWorldwide },
      slices: createSlices(signal),
      releases,
      report,
    };
    const instances: ModelInstance[] = [];
    let bytes = 0;
    try {
      for (const model of models) {
        await options.slices.yieldIfDue();
        const added = await addTileModel(this.element, model, options);
        instances.push(added.instance);
        bytes += added.bytes;
      }
    } catch (error) {
      destroy();
      throw error;
    }
    this.#instances.set(row, instances);
    // The element may have changed while its rows were made.
    for (const instance of instances) instance.override(row, this.#overridden);
    return { row, bytes, destroy };
  }

  follow(): void {
    const key = overriddenBy(this.element);
    if (key === this.#overridden) return;
    this.#overridden = key;
    for (const [row, instances] of this.#instances) for (const instance of instances) instance.override(row, key);
  }

  show(root: Choice): boolean {
    const tiles: Tile[] = [];
    listShown(root, tiles);
    const [before, now] = [this.#shown, new Set(tiles.map(({ drawable }) => (drawable as TileRows).row))];
    const changed = before.symmetricDifference(now);
    for (const row of changed) this.#store.setLook(row, null, 1, now.has(row) ? 0 : HIDDEN);
    this.#shown = now;
    return changed.size > 0;
  }

  propertiesAt({ row, faceIndex, vertex }: RowHit): Record<string, unknown> | undefined {
    const { parent } = this.#store;
    const found = this.#instances.get(parent[parent[row]])?.flatMap((instance) => instance.submeshAt(row) ?? []);
    if (!found?.length) return undefined;
    const [{ node, submesh }] = found;
    const { features, readings } = submesh.primitive;
    const at = faceIndex === undefined ? vertex : (submesh.content as Geometry).indices[faceIndex * 3];
    if (readings && at !== undefined) return unpackReading(readings[at]);
    try {
      const ofInstance = (node.properties as (() => Record<string, unknown> | undefined) | undefined)?.();
      // A copy, since the table keeps its lists.
      return structuredClone(ofInstance ?? (at === undefined ? undefined : features?.propertiesOf(features.ids?.[at] ?? at)));
    } catch {
      return void this.context.report('properties', "a tile's table of properties is damaged");
    }
  }

  destroy(): void {}
}
