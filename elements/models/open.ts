// Downloads a model, reads it and uploads its meshes. This is the entry of the chunk that holds every reader.
import { acquireGpu } from '../../gpu/device.js';
import { createAsset, type Asset, type Submesh } from '../../src/models/asset.js';
import { type ModelFiles, openSource, type OnProgress } from '../../src/models/files.js';
import type { ModelInstance } from '../../src/models/instance.js';
import type { Model, Primitive } from '../../src/models/types.js';
import { createSlices } from '../../src/slices.js';
import { emit, quote } from '../core/announce.js';
import type { D3Model } from '../d3-model.js';
import type { D3Scene } from '../d3-scene.js';
import { ModelController, oneOf } from './controller.js';
import { formatListeners, formats } from './formats.js';
import type { ModelLoad } from './load.js';
import { gpuFeatures, MODEL_FEATURES, picturesOf } from './needs.js';
import { stepPreviews, present, previewOf } from './present.js';
import { PreviewController } from './preview.js';
import { type ReadListener, chooseFile, readModel } from './read.js';

export { addTileModel, readTileGltf } from './tile-models.js';

const PROGRESS_MS = 50;

export interface LoadedAsset extends Asset {
  readonly hasPoints: boolean;
  createController(model: D3Model): ModelController;
  propertiesOf(name: string): Promise<Record<string, unknown>>;
}

const usersOf = (load: ModelLoad): D3Model[] => [...load.leases].map((lease) => lease.element as D3Model);

function withController(asset: Asset, create: (model: D3Model, asset: LoadedAsset) => ModelController): LoadedAsset {
  const loaded: LoadedAsset = {
    ...asset,
    hasPoints: asset.contents.some(({ kind }) => kind === 'points'),
    createController(element) {
      for (const feature of MODEL_FEATURES) element.sceneHost!.features.add(feature);
      return create(element, loaded);
    },
    async propertiesOf(name) {
      const node = asset.parts.find(String(name));
      if (node === undefined)
        throw new RangeError(`propertiesOf(${quote(name)}): ${oneOf(String(name), asset.parts.names, 'named parts')}`);
      const { properties } = asset.nodes[node];
      // A copy, since every element with this model shares the original.
      return JSON.parse(JSON.stringify((typeof properties === 'function' ? await properties() : properties) ?? {}));
    },
  };
  return loaded;
}

/** Tells a load's elements and scenes of the bytes that have come, and then of how much the reader has read. */
function progressOf(load: ModelLoad): { onBytes: OnProgress; onRead: (fraction: number) => void } {
  let last = { time: -Infinity, loaded: -1, total: -1 };
  const isDue = (): boolean => performance.now() >= last.time + PROGRESS_MS;
  const tell = (detail: { loaded: number; total: number; read?: number }): void => {
    const { loaded, total, read = loaded / total } = detail;
    last = { time: performance.now(), loaded, total };
    let lastScene: unknown;
    for (const model of usersOf(load)) {
      const scene = model.sceneHost?.scene as D3Scene | undefined;
      if (scene && scene !== lastScene) {
        // Decoding, and a download of unknown size, have no fraction to show.
        scene.progress = read < 1 ? read : undefined;
        scene.requestUpdate();
      }
      lastScene = scene;
      emit(model, 'd3-progress', { ...detail });
    }
  };
  let lastRead: number | undefined;
  return {
    onBytes(loaded, total, done) {
      if (done ? loaded !== last.loaded || total !== last.total : isDue()) tell({ loaded, total });
    },
    onRead(read) {
      if (read === lastRead || !(isDue() || lastRead === undefined || read === 1)) return;
      tell({ loaded: last.loaded, total: last.total, read: (lastRead = read) });
    },
  };
}

/** Starts a failed load again once there are more formats than it has asked. */
function retryWithNewFormat(load: ModelLoad, asked: number, signal: AbortSignal): void {
  const stop = (): void => void formatListeners.delete(retry);
  const retry = (): void => {
    if (load.loading || formats.length === asked || !formatListeners.delete(retry)) return;
    signal.removeEventListener('abort', stop);
    load.start();
  };
  formatListeners.add(retry);
  signal.addEventListener('abort', stop);
  // One may have been defined while the load was failing.
  void load.result.then(retry);
}

export async function open(load: ModelLoad, signal: AbortSignal): Promise<LoadedAsset> {
  const { source } = load;
  const { onBytes, onRead } = progressOf(load);
  /** How many formats it has asked; undefined while it downloads, since no format mends a failure then. */
  let asked: number | undefined = formats.length;
  try {
    const chosen = typeof source === 'string' ? undefined : await chooseFile(source);
    if (chosen) load.name = (chosen as File).name;
    asked = undefined;
    const files = await openSource(source, onBytes, signal, chosen);
    asked = formats.length;
    return await readAndShow(load, files, onRead, signal);
  } catch (error) {
    if (asked !== undefined && !signal.aborted) retryWithNewFormat(load, asked, signal);
    throw error;
  }
}

async function readAndShow(
  load: ModelLoad,
  files: ModelFiles,
  progress: ReadListener['progress'],
  signal: AbortSignal,
): Promise<LoadedAsset> {
  const slices = createSlices(signal);
  const report = (problem: string): void => load.report(problem);
  const gpu = acquireGpu().catch(() => undefined);
  const built = new Map<Primitive, Submesh[]>();
  const users = (): D3Model[] => usersOf(load);

  const batches: Asset[] = [];
  let preview: LoadedAsset | undefined;
  const show = async (nodes: Model): Promise<void> => {
    const batch = await createAsset(nodes, [], slices, built);
    preview ??= withController(
      await createAsset({ nodes: [], images: [], clips: [] }, [], slices),
      (element, empty) => new PreviewController(element, empty, batches),
    );
    await gpu;
    await present(batch, users, slices, async () => {
      load.show(preview);
      await stepPreviews(users(), slices, (controller) => controller.add(batch));
      batches.push(batch);
      load.show(preview);
    });
  };

  const model = await readModel(files, { open: files.open, slices, report, gpuFeatures }, { progress, show });
  const asset = await createAsset(model, await picturesOf(model, report), slices, built);
  const prepared = new Map<D3Model, ModelInstance | undefined>();
  const loaded = withController(asset, (element, whole) => new ModelController(element, whole, prepared.get(element)));
  await gpu;
  await present(asset, users, slices, async () => {
    // A reader that keeps its context would keep these.
    built.clear();
    batches.length = 0;
    await stepPreviews(users(), slices, (controller) => controller.replace(asset));
    for (const user of users()) prepared.set(user, previewOf(user)?.takeWhole());
    load.finish(loaded);
    for (const user of prepared.keys()) user.sceneHost?.flush();
    prepared.clear();
  });
  return loaded;
}
