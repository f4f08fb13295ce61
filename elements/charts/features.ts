import { textFeature } from '../../gpu/labels/texts.js';
import { lineFeature } from '../../gpu/lines/lines.js';
import type { SceneHost } from '../core/host.js';

/** Gives a scene the painters that axes and legends are drawn by. */
export function addGuideFeatures({ features }: SceneHost): void {
  features.add(lineFeature).add(textFeature);
}
