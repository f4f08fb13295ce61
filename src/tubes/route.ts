// A tube's centre line: its unbroken stretches, and how each corner is turned.
import type { Topology } from '../lines/path.js';
import type { Vec3 } from '../math/types.js';
import { clamp, dot, scale, subtract } from '../math/vectors.js';

export interface TubePath {
  /** A point with a NaN in it, or for its radius, is a gap. */
  readonly points: ArrayLike<number>;
  /** One for all, or one for each point. */
  readonly radii: ArrayLike<number>;
  /** If given, a NaN here is a gap too. */
  readonly values?: ArrayLike<number>;
  readonly bend: number;
  readonly topology: Topology;
}

export interface Stop {
  /** Which of the path's points it is. */
  readonly index: number;
  readonly point: Vec3;
  readonly radius: number;
  /** Toward the next stop; at an end, as it arrived. */
  direction: Vec3;
  length: number;
  /** The turn there, in radians, and the radius of its elbow. */
  angle: number;
  bend: number;
  /** No elbow fits, so one solid ends there in a dome and another starts. Together they are a ball joint. */
  jointed: boolean;
}

export interface Route {
  /** At least two, with neighbours apart. */
  readonly stops: readonly Stop[];
  readonly closed: boolean;
}

/** An elbow starts at most this many `bend`s before its corner, so that a hairpin still goes near its point. */
const MAX_SETBACK = 2;

function planCorners(stops: Stop[], closed: boolean, bend: number): Route {
  const last = stops.length - 1;
  stops.forEach((stop, at) => {
    if (at === last && !closed) return void (stop.direction = stops[at - 1].direction);
    const step = subtract(stops[at === last ? 0 : at + 1].point, stop.point);
    stop.length = Math.sqrt(dot(step, step));
    stop.direction = scale(step, 1 / stop.length);
  });
  for (let at = +!closed; at <= last - +!closed; at++) {
    const [before, stop] = [stops.at(at - 1)!, stops[at]];
    // Two corners share the segment between them.
    const room = Math.min(before.length / (closed || at > 1 ? 2 : 1), stop.length / (closed || at < last - 1 ? 2 : 1));
    stop.angle = Math.acos(clamp(dot(before.direction, stop.direction), -1, 1));
    const setback = Math.tan(stop.angle / 2);
    stop.jointed = stop.radius * setback > room || setback > 1e3;
    stop.bend = stop.jointed || !bend ? 0 : Math.min(bend, Math.min(room, bend * MAX_SETBACK) / setback);
  }
  return { stops, closed };
}

const coincide = (a: Stop, b: Stop): boolean => a.point.every((part, axis) => Math.abs(part - b.point[axis]) <= a.radius * 1e-6);

/** Points are measured from `centre`. */
export function routesOf({ points, radii, values, bend, topology }: TubePath, centre: Vec3): Route[] {
  const count = points.length / 3;
  const radiusOf = (index: number): number => radii[radii.length > 1 ? index : 0];
  const isGap = (index: number): boolean =>
    Number.isNaN(points[index * 3] + points[index * 3 + 1] + points[index * 3 + 2] + radiusOf(index) + (values?.[index] ?? 0));
  // A loop with a gap in it is open, and starts there.
  let start = 0;
  while (topology === 'loop' && start < count && !isGap(start)) start++;
  const closed = start === count;
  const routes: Route[] = [];
  let stops: Stop[] = [];
  const finish = (): void => {
    while (closed && stops.length > 1 && coincide(stops.at(-1)!, stops[0])) stops.pop();
    if (stops.length > 1 && stops.some((stop) => stop.radius)) routes.push(planCorners(stops, closed, bend));
    stops = [];
  };
  for (let step = 0; step < count; step++) {
    const index = (start + step) % count;
    const gap = isGap(index);
    if (gap || (topology === 'segments' && index % 2 === 0)) finish();
    if (gap) continue;
    const point: Vec3 = [points[index * 3] - centre[0], points[index * 3 + 1] - centre[1], points[index * 3 + 2] - centre[2]];
    const stop = { index, point, radius: radiusOf(index), direction: point, length: 0, angle: 0, bend: 0, jointed: false };
    if (!stops.length || !coincide(stops.at(-1)!, stop)) stops.push(stop);
  }
  finish();
  return routes;
}
