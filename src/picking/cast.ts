// What a pick asks of each content it meets.
import type { View } from '../camera/view.js';
import type { Ray, Rect, Vec2, Vec3 } from '../math/types.js';
import { add, dot } from '../math/vectors.js';
import { planesCutting } from '../scene/clip.js';
import type { Store } from '../scene/store.js';

/** Strokes and points are picked within this many CSS pixels of their middle, however thin they are. */
export const PICK_RADIUS = 3;

export interface RowHit {
  readonly row: number;
  /** World units along the ray. */
  readonly distance: number;
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly faceIndex?: number;
  readonly uv?: Vec2;
  readonly index?: number;
  /** Which point of a cloud, even of one whose points a page cannot name. */
  readonly vertex?: number;
  /** The number that a colormap colours it by there. */
  readonly value?: number;
  /** A hit on a higher layer wins at any distance: it is drawn over the others. Default 0. */
  readonly layer?: number;
  /** It is on a surface that writes depth. */
  readonly opaque?: boolean;
  /** At one distance, opaque hits lose to decals and those to the rest; then a higher order wins, then what is later in the document. */
  readonly order?: number;
}

/** A ray in world space, with a unit direction. */
export interface Cast extends Ray {
  readonly store: Store;
  readonly view: View;
  /** Where the ray leaves the screen, in CSS pixels; null for a ray that a script gave. */
  readonly pixel: Vec2 | null;
  /** Every hit is wanted, on back faces too. */
  readonly all: boolean;
  /** Hits on layer 0 outside these distances are of no use. `far` shrinks as hits come in. */
  readonly near: number;
  readonly far: number;
  /** For a `Projector`: the opaque hit that it may paint. */
  readonly surface?: RowHit;
  /** Hits out of range, or in a part that is cut away, are dropped. */
  report(hit: RowHit): void;
  /** False if a hit would lose to one already reported, so that costly checks of it can be spared. */
  wants(hit: RowHit): boolean;
}

export interface Region {
  readonly store: Store;
  readonly view: View;
  readonly rect: Rect;
  /** The rectangle's frustum, as from `frustumPlanes`, then the planes that cut the row. */
  readonly planes: Float64Array;
  /** If given, only opaque triangles count, and of those only ones that pass: by a world point inside the region, and the normal. */
  readonly accepts?: (point: Vec3, normal: Vec3) => boolean;
}

export const pointAlong = ({ origin, direction }: Ray, distance: number): Vec3 => add(origin, direction, distance);

/** Where a ray comes in through the planes that cut a row, if it does. */
export function entryThroughCut(cast: Cast, row: number): RowHit | undefined {
  let entry: RowHit | undefined;
  for (const [x, y, z, d] of planesCutting(cast.store, row, cast.origin)) {
    const distance = d / dot([x, y, z], cast.direction);
    if (d < 0 && distance > (entry?.distance ?? cast.near))
      entry = { row, distance, point: pointAlong(cast, distance), normal: [x, y, z] };
  }
  return entry;
}
