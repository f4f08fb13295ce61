import type { Feature } from '../painter.js';

/** Draws less of heavy content, within `FrameRequest.detail`. */
export const detailFeature: Feature = { passes: [] };
