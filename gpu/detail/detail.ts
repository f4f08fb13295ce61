import type { Feature } from '../painter.js';
import { BatchLevels } from './batch-levels.js';
import { ClusterPass } from './cluster-pass.js';
import { SightPass } from './sight.js';
import { StandIns } from './stand-ins.js';

/** Draws less of heavy content, within `FrameRequest.detail`. */
export const detailFeature: Feature = { passes: [SightPass, ClusterPass, BatchLevels, StandIns] };
