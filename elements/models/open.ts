// Downloads a model, reads it and uploads its meshes. This is the entry of the chunk that holds every reader.
import { acquireGpu } from '../../gpu/device.js';
import { lineFeature } from '../../gpu/lines/lines.js';
import { pointFeature, Points } from '../../gpu/points/points.js';
import { skinFeature } from '../../gpu/skins/skins.js';
import { preloadMesh } from '../../gpu/surfaces/preload.js';
import { Surfaces } from '../../gpu/surfaces/surfaces.js';
import { Geometry } from '../../src/geometry/geometry.js';
import { createAsset, type Asset } from '../../src/models/asset.js';
import { mainFile } from '../../src/models/chosen-files.js';
import { openSource, type OnProgress } from '../../src/models/files.js';
import { PointCloud } from '../../src/models/points.js';
import { readModel } from '../../src/models/read.js';
import type { ModelImage } from '../../src/models/types.js';
import type { Content } from '../../src/scene/content.js';
import type { Picture } from '../../src/scene/picture.js';
import { createSlices } from '../../src/slices.js';
import { emit } from '../core/announce.js';
import { decodePicture } from '../core/bitmap-picture.js';
import type { D3Model } from '../d3-model.js';
import type { D3Scene } from '../d3-scene.js';
import type { FrameLoop } from '../scene/frame-loop.js';
import { ModelController } from './controller.js';
import type { ModelLoad } from './load.js';

const PROGRESS_MS = 50;

export interface LoadedAsset extends Asset {
  createController(model: D3Model): ModelController;
}

const usersOf = (load: ModelLoad): D3Model[] => [...load.leases].map((lease) => lease.element as D3Model);

export async function open(load: ModelLoad, signal: AbortSignal): Promise<void> {
  if (typeof load.source !== 'string') load.name = (mainFile(load.source) as File).name;
  let last = { time: -Infinity, loaded: -1, total: -1 };
  const onProgress: OnProgress = (loaded, total, done) => {
    const time = performance.now();
    if (done ? loaded === last.loaded && total === last.total : time < last.time + PROGRESS_MS) return;
    last = { time, loaded, total };
    let lastScene: unknown;
    for (const model of usersOf(load)) {
      const scene = model.sceneHost?.scene as D3Scene | undefined;
      if (scene && scene !== lastScene) {
        // Decoding, and a download of unknown size, have no fraction to show.
        scene.progress = loaded < total ? loaded / total : undefined;
        scene.requestUpdate();
      }
      lastScene = scene;
      emit(model, 'd3-progress', { loaded, total });
    }
  };
  const files = await openSource(load.source, onProgress, signal);

  const slices = createSlices(signal);
  const report = (problem: string): void => load.report(problem);
  // Without WebGPU the scene says so itself, and the model can still be measured.
  const gpu = acquireGpu().catch(() => undefined);
  const gpuFeatures = async (): Promise<string[]> => [...((await gpu)?.device.features ?? [])];
  const model = await readModel(files, { open: files.open, slices, report, gpuFeatures });
  const pictureOf = async ({ name, data }: ModelImage): Promise<Picture | null> => {
    const leaveOut = () => report(`the texture "${name}" is left out: it is damaged, or is not an image that the browser reads`);
    return (data && (await decodePicture(data).catch(leaveOut))) ?? null;
  };
  const asset = await createAsset(model, await Promise.all(model.images.map(pictureOf)), slices);

  await gpu;
  const scenes = [...new Set(usersOf(load).map((user) => user.scene))];
  const releases: (() => void)[] = [];
  try {
    for (const scene of scenes) if (scene) await upload(asset.contents, scene.frameLoop, signal, releases);
    const loaded: LoadedAsset = {
      ...asset,
      createController(element) {
        for (const feature of [pointFeature, skinFeature, lineFeature]) element.sceneHost!.features.add(feature);
        return new ModelController(element, loaded);
      },
    };
    await slices.yieldIfDue();
    load.finish(loaded);
    for (const scene of scenes) {
      scene?.sceneHost.flush();
      await slices.yieldIfDue();
      scene?.frameLoop.renderer?.sync();
    }
  } finally {
    for (const release of releases) release();
  }
}

/** Holds contents on a scene's GPU until `releases` are called. If its device is lost meanwhile, the next frame sends them. */
async function upload(contents: Content[], frameLoop: FrameLoop, signal: AbortSignal, releases: (() => void)[]): Promise<void> {
  const { renderer } = frameLoop;
  if (!renderer) return;
  const gone = (): boolean => frameLoop.renderer !== renderer;
  const slices = createSlices(signal, () => {
    if (gone()) throw new Error('the renderer is gone');
  });
  try {
    for (const content of contents) {
      await slices.yieldIfDue();
      if (content instanceof Geometry) {
        await preloadMesh(renderer.scene, content, slices);
        releases.push(() => gone() || renderer.scene.shared(Surfaces).meshes.release(content));
      } else if (content instanceof PointCloud) {
        renderer.scene.shared(Points).clouds.acquire(content);
        releases.push(() => gone() || renderer.scene.shared(Points).clouds.release(content));
        renderer.resources.upload();
      }
    }
  } catch (error) {
    if (!gone()) throw error;
  }
}
