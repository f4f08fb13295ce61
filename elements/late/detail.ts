import { Builds } from '../../gpu/detail/builds.js';
import type { Renderer } from '../../gpu/renderer.js';

export { detailFeature as feature } from '../../gpu/detail/detail.js';

/** Resolves once the levels of what the renderer holds are built. */
export const settled = ({ scene }: Renderer): Promise<void> => scene.shared(Builds).settled();
