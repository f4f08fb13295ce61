// Picks as a page sees them: checked arguments in, elements out.
import { rayThrough, type View } from '../../src/camera/view.js';
import { Repeated } from '../../src/instances/repeated.js';
import { AFFINE, invert, normalized, transform } from '../../src/math/affine.js';
import { tidy } from '../../src/math/tidy.js';
import type { Ray, Rect, Vec2, Vec3 } from '../../src/math/types.js';
import { PICKS_PARENT } from '../../src/scene/store.js';
import type { SnapKind } from '../../src/snapping/outline.js';
import { snapAt, type SnappedHit } from '../../src/snapping/snap.js';
import { vector3 } from '../../src/values/kinds.js';
import { quote } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';

export interface Hit {
  readonly element: D3Node;
  /** World space, like the normal. */
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly distance: number;
  readonly faceIndex: number | null;
  readonly uv: Vec2 | null;
  /** Which instance, point or segment. */
  readonly index: number | null;
  /** The number that a colormap colours it by there. */
  readonly value: number | null;
  /** Which node of a model. */
  readonly part: string | null;
  /** What a tileset says of the feature there. */
  readonly properties: Record<string, unknown> | null;
  /** Within a `<d3-axes>`: the point in data units. */
  readonly data: Vec3 | null;
  /** What a pick with `snap` has moved to. */
  readonly snap: SnapKind | null;
  /** Of the round edge that it has moved to, or to the centre of. */
  readonly radius: number | null;
  readonly center: Vec3 | null;
}

export interface PickOptions {
  /** Moves the hit to a visible corner, centre or edge within 10 pixels. */
  readonly snap?: boolean;
}

/** A world point on an element, in the units of the nearest axes above it. */
export function dataAt(host: SceneHost, row: number, point: Vec3): Vec3 | null {
  const axes = host.axesRowOf(row);
  const inverse = new Float64Array(AFFINE);
  if (!axes || !invert(inverse, host.store.world, axes * AFFINE)) return null;
  // The way to world space and back leaves noise, which would turn category 3 into 3.0000000000000004.
  const sizes = transform(inverse.map(Math.abs), 0, [Math.abs(point[0]), Math.abs(point[1]), Math.abs(point[2])]);
  const data = transform(inverse, 0, point);
  return [tidy(data[0], sizes[0]), tidy(data[1], sizes[1]), tidy(data[2], sizes[2])];
}

function targetOf(host: SceneHost, row: number): { element: D3Node; part: string | null } {
  const owner = host.elementOf(row)!;
  const part = owner.partAt?.(row);
  // A hit on a copy goes to its <d3-instances>.
  const content = host.store.content[row];
  let element = content instanceof Repeated ? host.elements[content.copies.row]! : (part?.element ?? owner);
  while (host.store.flags[element.storeRow] & PICKS_PARENT) {
    const above = host.elementOf(host.store.parent[element.storeRow]);
    if (!above) break;
    element = above;
  }
  return { element, part: part?.name ?? null };
}

function hitOf(host: SceneHost, hit: SnappedHit): Hit {
  const { row, point, normal, distance } = hit;
  const { element, part } = targetOf(host, row);
  return {
    element,
    point,
    normal,
    distance,
    faceIndex: hit.faceIndex ?? null,
    uv: hit.uv ?? null,
    index: hit.index ?? null,
    value: hit.value ?? host.store.mapping.valueOfRow(row) ?? null,
    part,
    properties: host.elementOf(row)!.propertiesAt?.(hit) ?? null,
    data: dataAt(host, row, point),
    snap: hit.snap ?? null,
    radius: hit.radius ?? null,
    center: hit.center ?? null,
  };
}

function finite(method: string, name: string, value: unknown): number {
  if (!Number.isFinite(value)) throw new TypeError(`${method}: ${name} is ${quote(value)}; expected a number of pixels`);
  return value as number;
}

function readRay(method: string, ray: Ray): Ray {
  const [origin, direction] = (['origin', 'direction'] as const).map((name) => {
    const read = ray[name] == null ? undefined : vector3.read(ray[name]);
    if (!read) throw new TypeError(`${method}: the ray's ${name} is ${quote(ray[name])}; expected three numbers`);
    return read;
  });
  if (!Math.hypot(...direction)) throw new RangeError(`${method}: the ray's direction is 0 0 0; expected one with a length`);
  return { origin, direction: normalized(direction) };
}

/** Rays pass through the subtree of `through`. */
export function pickHits(
  host: SceneHost,
  xOrRay: number | Ray,
  y: number | undefined,
  all: boolean,
  through?: D3Node | null,
  view = host.view(),
): Hit[] {
  const method = all ? 'pickAll' : 'pick';
  const pixel: Vec2 | null = xOrRay && typeof xOrRay === 'object' ? null : [finite(method, 'x', xOrRay), finite(method, 'y', y)];
  const ray = pixel ? rayThrough(view, pixel[0], pixel[1]) : readRay(method, xOrRay as Ray);
  const passed = through?.sceneHost === host ? through.storeRows : undefined;
  const ignores = passed && ((row: number): boolean => passed.some((root) => host.store.isWithin(row, root)));
  return host.picker.cast(ray, view, pixel, all, ignores).map((hit) => hitOf(host, hit));
}

export function snapHit(host: SceneHost, x: unknown, y: unknown, view = host.view()): Hit | null {
  const hit = snapAt(host.picker, view, [finite('pick', 'x', x), finite('pick', 'y', y)]);
  return hit ? hitOf(host, hit) : null;
}

export function pickElements(host: SceneHost, rect: Rect, view: View): D3Node[] {
  const [x, y, width, height] = (['x', 'y', 'width', 'height'] as const).map((name) => finite('pickRegion', name, rect?.[name]));
  // A rectangle dragged up or to the left has a negative size.
  const positive = { x: Math.min(x, x + width), y: Math.min(y, y + height), width: Math.abs(width), height: Math.abs(height) };
  const elements = new Set(host.picker.region(view, positive).map((row) => targetOf(host, row).element));
  const order = host.store.order.byRow();
  return [...elements].sort((a, b) => order[a.storeRow] - order[b.storeRow]);
}
