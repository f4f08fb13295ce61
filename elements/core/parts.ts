// What any shape may need, and few do. The whole library holds these; an app that imports single tags loads them on first use.
import { loadPainters, loadWhenUsed } from '../../gpu/painter.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Resolver } from './resolving.js';
import type { D3Shape, MeshFields } from './shape.js';

interface Parts {
  images?: { pictureOf(element: Resolver, name: string): Picture | null; rereadImages(element: Resolver): void };
  liveColor?: (element: Resolver, css: string, slot: string) => number | null;
  meshes?: { build(shape: D3Shape, fields: MeshFields): Geometry; forget(): void };
}

/** Each is set by its module. */
export const parts: Parts = {};

loadWhenUsed('images', () => import('./images.js'));
loadWhenUsed('liveColor', () => import('./live-colors.js'));
loadWhenUsed('meshes', () => import('./mesh-fields.js'));

/** Undefined while it loads. Frames wait for it, and then the element commits all of its values again. */
export function partFor<Name extends keyof Parts>(element: Resolver, name: Name): Parts[Name] {
  if (!parts[name]) {
    element.sceneHost!.store.used.add(name);
    void Promise.allSettled(loadPainters([name])).then(() => parts[name] && element.invalidate(~0));
  }
  return parts[name];
}
