import { Sight, sights } from '../../src/labels/sight.js';
import { cached } from '../../src/math/arrays.js';
import { ROOT } from '../../src/scene/tree.js';
import type { SceneHost } from '../core/host.js';

/** A scene's one `Sight`, which a label's element asks for before it shows anything. */
export function sightOf(host: SceneHost): Sight {
  const { store, elements } = host;
  const make = (): Sight =>
    new Sight(store, {
      solidAbove(row) {
        // Whatever takes the surface attributes draws surfaces, except a group.
        do row = store.parent[row];
        while (row > ROOT && (!elements[row] || !('roughness' in elements[row]!) || elements[row]!.localName === 'd3-group'));
        return Math.max(row, ROOT);
      },
      ownerOf: (row) => host.elementOf(row)!.storeRow,
      blocker: (...question) => host.picker.opaqueAlong(...question),
    });
  return cached(sights, store, make);
}
