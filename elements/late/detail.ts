import { Builds } from '../../gpu/detail/builds.js';
import { SightPass } from '../../gpu/detail/sight.js';
import type { Renderer } from '../../gpu/renderer.js';

export { detailFeature as feature } from '../../gpu/detail/detail.js';

/** Resolves once the levels of what the renderer holds are built. */
export const settled = ({ scene }: Renderer): Promise<unknown> =>
  Promise.all([scene.shared(Builds).settled(), scene.shared(SightPass).settled()]);
