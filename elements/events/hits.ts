import { rayThrough } from '../../src/camera/view.js';
import { normalized } from '../../src/math/affine.js';
import type { Ray, Vec2, Vec3 } from '../../src/math/types.js';
import { PICKS_PARENT } from '../../src/scene/store.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';

export interface Hit {
  readonly element: D3Node;
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly distance: number;
  readonly faceIndex: number | null;
  readonly uv: Vec2 | null;
  readonly index: number | null;
  readonly part: string | null;
}

function targetOf(host: SceneHost, row: number): D3Node {
  let element = host.elementOf(row)!;
  while (host.store.flags[element.storeRow] & PICKS_PARENT) {
    const above = host.elementOf(host.store.parent[element.storeRow]);
    if (!above) break;
    element = above;
  }
  return element;
}

export function castInto(host: SceneHost, xOrRay: number | Ray, y: number, all: boolean): Hit[] {
  const view = host.view();
  const pixel = typeof xOrRay === 'number';
  const ray = pixel ? rayThrough(view, xOrRay, y) : { origin: xOrRay.origin, direction: normalized(xOrRay.direction) };
  return host.picker.cast(ray, view, pixel ? [xOrRay, y] : null, all).map(({ row, point, normal, distance, faceIndex, uv, index }) => ({
    element: targetOf(host, row),
    point,
    normal,
    distance,
    faceIndex: faceIndex ?? null,
    uv: uv ?? null,
    index: index ?? null,
    part: null,
  }));
}
