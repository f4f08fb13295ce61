// Turns an element's colour and image attributes into numbers and pictures, and keeps them up to date.
import type { Picture } from '../../src/scene/picture.js';
import { WHITE } from '../../src/values/color.js';
import { announce, quote, reportError } from './announce.js';
import { type Attributed, declarationsOf } from './attributes.js';
import { fixedColor } from './colors.js';
import type { SceneHost } from './host.js';
import { findImage, ImageLoad, type ImageSource, loadImage } from './images.js';
import { type Lease, Leases, type Shared } from './shared.js';

export interface Resolver extends Attributed {
  readonly sceneHost: SceneHost | null;
  leases?: Leases;
  requestFrame(): void;
}

const valueOf = <T>(element: Resolver, name: string): T | null => (element.values as Record<string, T | null>)[name];

/**
 * Holds a shared resource for an attribute, or for a slot below one such as `colors/red`, until that attribute is written.
 * Its changes dirty what the attribute does; in a slot that is no attribute's, everything.
 */
export function lease<Resource extends Shared>(
  element: Resolver,
  slot: string,
  source: unknown,
  acquire: () => Resource,
): Lease<Resource> {
  const current = element.leases?.find(slot);
  if (current && current.source === source) return current as Lease<Resource>;
  const { byName } = declarationsOf(element);
  const bits = (byName[slot] ?? byName[slot.split('/', 1)[0]])?.dirties ?? ~0;
  return (element.leases ??= new Leases()).hold({ slot, source, element, bits, resource: acquire(), announced: false });
}

const findColor = (element: Resolver, css: string, slot: string): number | null =>
  fixedColor(css) ?? lease(element, slot, css, () => element.sceneHost!.probes.of(css)).resource.value;

/** Any CSS colour, packed. A live one is followed through `slot`, as for `lease`. */
export function resolveColor(element: Resolver, css: string, slot: string): number {
  return findColor(element, css, slot) ?? WHITE;
}

/** Null if it is not set, or, as in CSS, names a variable that is not. */
export function colorOf(element: Resolver, name: string): number | null {
  const css = valueOf<string>(element, name);
  return css === null ? null : findColor(element, css, name);
}

export function colorsOf(element: Resolver, name: string): Uint32Array | null {
  const list = valueOf<Uint32Array | string[]>(element, name);
  return Array.isArray(list) ? Uint32Array.from(list, (css) => resolveColor(element, css, `${name}/${css}`)) : list;
}

const parsed = (): Promise<unknown> =>
  new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));

/** Null until it has loaded, or if it fails. The element announces either. */
export function pictureOf(element: Resolver, name: string): Picture | null {
  const written = valueOf<ImageSource>(element, name);
  if (written === null) return null;
  const { attribute, dirties } = declarationsOf(element).byName[name];
  const source = findImage(written, element);
  if (!source) {
    if (document.readyState === 'loading') element.sceneHost!.track(parsed().then(() => element.invalidate(dirties)));
    else {
      reportError(element, `${attribute}=${quote(written)}: expected the id of an <img>, <canvas> or <video>`);
      delete (element.values as Record<string, unknown>)[name];
    }
    return null;
  }
  const held = lease(element, name, source, () => loadImage(source));
  const { picture, error, loading } = held.resource;
  if (loading) element.sceneHost!.track(loading);
  else if (!held.announced && (picture || error)) {
    held.announced = true;
    if (error) reportError(element, `${attribute}=${quote(written)}: ${error}`);
    else announce(element, 'd3-load');
  }
  return picture;
}

export function rereadImages(element: Resolver): void {
  element.leases?.forEach(({ resource }) => {
    if (!(resource instanceof ImageLoad)) return;
    resource.reread();
    element.sceneHost!.track(resource.loading!);
  });
}
