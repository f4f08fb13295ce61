// A map's images as a quadtree of tiles, from a URL with {z}, {x} and {y}.
import { EQUATOR_RADIUS } from '../geo/ellipsoid.js';
import { fromMercator, toMercator } from '../geo/mercator.js';
import type { Site } from '../geo/site.js';
import { RADIANS } from '../math/affine.js';
import { boundsOfPoints } from '../math/boxes.js';
import type { Bounds, Vec2, Vec3 } from '../math/types.js';
import { add, clamp, scale } from '../math/vectors.js';
import { RIM } from './placement.js';
import type { Requests } from './requests.js';
import { type Payload, Tile } from './tile.js';
import { boxOfBounds, type Volume } from './volume.js';

/** The side of an image that a tile's error is reckoned for. */
export const TEXELS = 256;
const MAX_ZOOM = 30;

/** A square of Web Mercator. */
export interface Square {
  readonly zoom: number;
  readonly x: number;
  readonly y: number;
}

export interface MapSource {
  /** Its braces are not escaped, and it may be relative to `base`. */
  readonly template: string;
  readonly base: string;
  readonly site: Site;
  readonly maxZoom: number;
  readonly requests: Requests;
  /** The lowest and highest ground within some bounds' x and z, if it has any there. */
  heightsIn(bounds: Bounds): Vec2 | undefined;
}

/** The template in a `src`, if it is a map's. A `URL` has escaped its braces. */
export function templateOf(src: string): string | undefined {
  const template = src.replace(/\$?(?:\{|%7B)(-y|[zxysr])(?:\}|%7D)/gi, (_, name: string) => `{${name.toLowerCase()}}`);
  const found = [/\{z\}/, /\{x\}/, /\{-?y\}/].filter((placeholder) => placeholder.test(template)).length;
  if (!found || /^data:/i.test(src)) return undefined;
  if (found < 3) throw new Error('a map needs all of {z}, {x} and {y}');
  return template;
}

/** The point of a site that is so far across and down a square. Those past the rim are drawn in to it. */
export function pointOf(site: Site, { zoom, x, y }: Square, across: number, down: number): Vec3 {
  const point = site.toPosition(fromMercator((x + across) / 2 ** zoom, (y + down) / 2 ** zoom));
  return scale(point, Math.min(RIM / Math.hypot(...point), 1));
}

/** In metres, where a square is nearest to the site's origin in latitude. */
export function sideOf(site: Site, { zoom, y }: Square): number {
  const [, lat] = fromMercator(0, clamp(toMercator(site.origin)[1], y / 2 ** zoom, (y + 1) / 2 ** zoom));
  return (2 * Math.PI * EQUATOR_RADIUS * Math.cos(lat * RADIANS)) / 2 ** zoom;
}

function volumeOf(square: Square, { site, heightsIn }: MapSource): Volume | undefined {
  const shares = square.zoom < 6 ? [0, 0.25, 0.5, 0.75, 1] : [0, 0.5, 1];
  const points = shares.flatMap((across) => shares.map((down) => pointOf(site, square, across, down)));
  if (square.zoom > 1 && points.every((point) => Math.hypot(...point) > RIM - 1)) return undefined;
  const { min, max } = boundsOfPoints(points.flat())!;
  // Its edges bow between those points.
  const bow = Math.min(sideOf(site, square) ** 2 / EQUATOR_RADIUS / 16, RIM);
  const heights = heightsIn({ min: add(min, [bow, 0, bow], -1), max: add(max, [bow, 0, bow]) });
  if (!heights) return undefined;
  return { box: boxOfBounds({ min: add(min, [-bow, heights[0], -bow]), max: add(max, [bow, heights[1], bow]) }), margin: 0 };
}

export class MapTile extends Tile {
  constructor(
    readonly source: MapSource,
    readonly square: Square = { zoom: 0, x: 0, y: 0 },
  ) {
    const { zoom, x, y } = square;
    const values: Record<string, unknown> = { z: zoom, x, y, '-y': 2 ** zoom - 1 - y, s: 'a', r: '' };
    const url = new URL(
      source.template.replace(/\{(-y|[zxysr])\}/g, (_, name: string) => `${values[name]}`),
      source.base,
    ).href;
    const load = async (signal: AbortSignal): Promise<Payload> => ({
      image: new Blob([(await source.requests.get(url, signal)).bytes]),
    });
    // Past the last images, squares are still divided, since triangles far larger than the view have no true place or depth.
    const corners = zoom < MAX_ZOOM ? [0, 1, 2, 3] : [];
    const children = (): Tile[] =>
      corners.map((corner) => new MapTile(source, { zoom: zoom + 1, x: x * 2 + (corner & 1), y: y * 2 + (corner >> 1) }));
    const error = sideOf(source.site, square) / TEXELS;
    super({ volume: volumeOf(square, source), error, url, load: zoom > source.maxZoom ? undefined : load, children });
  }

  /** Call it on the root when the ground has changed. */
  measureAgain(): void {
    this.volume = volumeOf(this.square, this.source);
    for (const child of this.knownChildren) (child as MapTile).measureAgain();
  }
}
