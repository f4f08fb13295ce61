import type { D3Node } from '../core/node.js';

/** The attributes that a file's materials also set, besides `color`. */
const MATERIAL_ATTRIBUTES = ['roughness', 'metalness', 'unlit', 'doubleSided'];

/** Those that an element in a scene has written, and that so replace the file's, with spaces between. */
export function overriddenBy(element: D3Node): string {
  // A colour that names an undefined variable is not set.
  let key = element.sceneHost!.store.hasOwnColor(element.storeRow) || element.isSet('value') ? 'color' : '';
  for (const name of MATERIAL_ATTRIBUTES) if (element.isSet(name)) key = key ? `${key} ${name}` : name;
  return key;
}
