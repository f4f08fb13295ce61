import type { Feature } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { BatchLevels } from './batch-levels.js';
import { Builds } from './builds.js';
import { ClusterPass } from './cluster-pass.js';
import { SightPass } from './sight.js';
import { StandIns } from './stand-ins.js';

/** Draws less of heavy content, within `FrameRequest.detail`. */
export const detailFeature: Feature = { passes: [SightPass, ClusterPass, BatchLevels, StandIns] };

/** Resolves once the work that frames have so far started is done: levels, and what the search for hidden things needs. */
export async function whenDetailed(scene: GpuScene): Promise<void> {
  await Promise.all([scene.shared(Builds).settled(), scene.shared(SightPass).settled()]);
}
