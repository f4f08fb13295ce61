import type { Store } from '../src/scene/store.js';
import { colormapFeature } from './colormaps/colormaps.js';
import { decalFeature } from './decals/decals.js';
import { detailFeature, whenDetailed } from './detail/detail.js';
import type { Gpu } from './device.js';
import { effectFeature } from './effects/effects.js';
import type { Frame, FrameRequest } from './frame.js';
import { ghostFeature } from './ghosts/ghosts.js';
import * as heavyDuty from './heavy-duty.js';
import { instanceFeature } from './instances/shapes.js';
import { textFeature } from './labels/texts.js';
import { edgeFeature } from './lines/edges.js';
import { lineFeature } from './lines/lines.js';
import { layersFeature } from './material-layers/layers.js';
import type { Feature } from './painter.js';
import { particleFeature } from './particles/particles.js';
import { pointFeature } from './points/points.js';
import { Renderer } from './renderer.js';
import { skinFeature } from './skins/skins.js';
import { imageFeature } from './textures/images.js';
import { flowFeature } from './tubes/flow.js';
import type { Viewport } from './viewport.js';

const FEATURES = [
  imageFeature,
  lineFeature,
  edgeFeature,
  ghostFeature,
  textFeature,
  decalFeature,
  pointFeature,
  instanceFeature,
  particleFeature,
  skinFeature,
  layersFeature,
  effectFeature,
  flowFeature,
  colormapFeature,
  detailFeature,
];

/** A renderer for every kind of content, and for any `features` of the caller's own. Elements give theirs only what their tags need. */
export class FullRenderer extends Renderer {
  constructor(gpu: Gpu, store: Store, features: readonly Feature[] = []) {
    super(gpu, store, [...FEATURES, ...features]);
  }

  /** Resolves once the levels of detail that frames have so far asked for are built. */
  whenDetailed(): Promise<void> {
    return whenDetailed(this.scene);
  }

  override draw(viewport: Viewport, request: FrameRequest): Frame {
    return super.draw(viewport, { ...request, heavyDuty });
  }
}
