import { throwInvalid } from '../../src/camera/arguments.js';
import { withLabels } from '../../src/camera/fit.js';
import type { Reach } from '../../src/math/types.js';
import type { D3Node } from '../core/node.js';

const EXPECTED = "an element of the camera's scene, a list of them, or a selector that finds some";

function elementsOf(camera: D3Node, given: unknown): unknown[] {
  if (typeof given !== 'string') return Symbol.iterator in Object(given) ? [...(given as Iterable<unknown>)] : [given];
  const root = (camera.scene ?? camera).getRootNode() as Document;
  try {
    const named = root.getElementById(given);
    const found = named ? [named] : [...root.querySelectorAll(given)];
    return found.length ? found : [given];
  } catch {
    return [given];
  }
}

/** The extent of what `fit` was given. An element that is no node, such as a wrapper or the scene, stands for the nodes in it. */
export function reachOfTargets(camera: D3Node, given: unknown): Reach {
  const host = camera.sceneHost;
  const rowsIn = (element: Element): number[] =>
    host && (element as D3Node).sceneHost === host && 'storeRow' in element
      ? (element as D3Node).storeRows
      : [...element.children, ...(element === host?.scene ? [] : (element.shadowRoot?.children ?? []))].flatMap(rowsIn);
  const rows = elementsOf(camera, given).flatMap((element) => {
    const found = Object(element).nodeType === Node.ELEMENT_NODE ? rowsIn(element as Element) : [];
    if (found.length || element === host?.scene) return found;
    return throwInvalid('elements', EXPECTED, (element as Element)?.localName ?? element);
  });
  return host ? withLabels(host.store, host.store.subtrees(rows), host.store.reach(rows)) : () => -Infinity;
}
