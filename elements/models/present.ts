// Puts a model, or a batch of its preview, into the scenes that show it, with no long task.
import { preloadMesh } from '../../gpu/surfaces/preload.js';
import { Surfaces } from '../../gpu/surfaces/surfaces.js';
import { Geometry } from '../../src/geometry/geometry.js';
import type { Asset } from '../../src/models/asset.js';
import { Scan } from '../../src/points/scan.js';
import type { Content } from '../../src/scene/content.js';
import { createSlices, type Slices } from '../../src/slices.js';
import type { D3Model } from '../d3-model.js';
import { dataCode } from '../data/code.js';
import type { FrameLoop } from '../scene/frame-loop.js';
import { PreviewController } from './preview.js';

/** Holds contents on a scene's GPU until `releases` are called. If its device is lost meanwhile, the next frame sends them. */
export async function upload(
  contents: Content[],
  frameLoop: FrameLoop,
  signal: AbortSignal | undefined,
  releases: (() => void)[],
): Promise<void> {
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
      } else if (content instanceof Scan) {
        // If the painter cannot be loaded, the element says so.
        const data = await dataCode.import().catch(() => undefined);
        await slices.yieldIfDue();
        const release = data && renderer.scene.shared(data.Points).preload(content);
        releases.push(() => gone() || release?.());
      }
    }
  } catch (error) {
    if (!gone()) throw error;
  }
}

/** Sends an asset's meshes to the GPU, and then has `change` put them in the scenes, which keep their pictures until it is done. */
export async function present(
  { contents }: Asset,
  users: () => D3Model[],
  slices: Slices,
  change: () => Promise<void>,
): Promise<void> {
  const scenes = [...new Set(users().flatMap((user) => user.scene ?? []))];
  const releases: (() => void)[] = [];
  try {
    for (const { frameLoop } of scenes) await upload(contents, frameLoop, slices.signal, releases);
    await slices.yieldIfDue();
    for (const { sceneHost } of scenes) {
      sceneHost.holds++;
      // Its end also asks for a frame.
      sceneHost.track(new Promise((resolve) => releases.push(() => resolve(sceneHost.holds--))));
    }
    await change();
    for (const scene of scenes) {
      scene.sceneHost.flush();
      await slices.yieldIfDue();
      scene.frameLoop.renderer?.sync();
    }
  } finally {
    for (const release of releases) release();
  }
}

export function previewOf(model: D3Model): PreviewController | undefined {
  model.sceneHost?.flush();
  return model.controller instanceof PreviewController ? model.controller : undefined;
}

/** Runs the steps of each element's preview, for as long as it has that preview. Each step's rows go to the GPU with it. */
export async function stepPreviews(
  users: D3Model[],
  slices: Slices,
  stepsOf: (preview: PreviewController) => Generator<void>,
): Promise<void> {
  for (const user of users) {
    const preview = previewOf(user);
    const steps = preview && stepsOf(preview);
    while (steps && previewOf(user) === preview && !steps.next().done) {
      user.scene?.frameLoop.renderer?.sync();
      await slices.yieldIfDue();
    }
  }
}
