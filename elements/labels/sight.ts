import { LabelVisibility } from '../../src/labels/visibility.js';
import type { SceneHost } from '../core/host.js';

const told = new WeakSet<SceneHost>();

/** The label visibility of a scene's main view. The first call tells its anchor test which rows belong to which elements. */
export function sightOf(host: SceneHost): LabelVisibility {
  const visibility = LabelVisibility.main(host.store);
  if (told.has(host)) return visibility;
  told.add(host);
  visibility.occlusion.owners = {
    isSolid(row) {
      // Every element that takes the surface attributes draws surfaces, except a group.
      const element = host.elements[row];
      return !!element && 'roughness' in element && element.localName !== 'd3-group';
    },
    ownerOf: (row) => host.elementOf(row)!.storeRow,
  };
  return visibility;
}
