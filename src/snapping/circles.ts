// Finds the arcs in a chain of points: the runs of them that lie on one circle.
import { normalized } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { add, cross, distance, dot, scale, subtract } from '../math/vectors.js';

export interface Circle {
  readonly centre: Vec3;
  readonly radius: number;
  readonly axis: Vec3;
  /** The three points that it was drawn through. */
  readonly points: readonly Vec3[];
}

/** Any smooth curve is round over a short way. An arc of uneven chords must be this many radii from end to end, which is 40°. */
const MIN_SPAN = 0.68;
/** A chord this many times as long as its neighbour is a straight side. */
const MAX_CHORD_RATIO = 4;

function circleThrough(...points: Vec3[]): Circle {
  const [u, v] = [subtract(points[1], points[0]), subtract(points[2], points[0])];
  const normal = cross(u, v);
  const offset = scale(cross(add(scale(v, dot(u, u)), u, -dot(v, v)), normal), 0.5 / dot(normal, normal));
  return { centre: add(points[0], offset), radius: Math.hypot(...offset), axis: normalized(normal), points };
}

/** The point of a circle that is nearest to `point`. */
export function ontoCircle({ centre, radius, axis }: Circle, point: Vec3): Vec3 {
  return add(centre, normalized(cross(cross(axis, subtract(point, centre)), axis)), radius);
}

/** For each segment of a chain, the circle that it is a chord of, if it is one. Points may be `noise` off. */
export function arcsOf(chain: readonly Vec3[], noise: number): (Circle | undefined)[] {
  const segments = chain.length - 1;
  const circles = new Array<Circle | undefined>(segments);
  const span = (from: number, to = from + 1): number => distance(chain[from], chain[to]);
  const isEven = (at: number): boolean => Math.abs(Math.log(span(at) / span(at - 1))) < Math.log(MAX_CHORD_RATIO);
  for (let first = 0; first < segments - 2;) {
    let circle: Circle | undefined;
    let [last, widest] = [first + 2, 0];
    // Three points are always on a circle, so it takes a fourth to tell.
    for (; last < segments && isEven(last) && isEven(first + 1); last++) {
      const at = (share: number): Vec3 => chain[first + Math.floor((last + 1 - first) * share)];
      // Points that are far apart fix it best, and the ends of a long arc come together again.
      const reach = span(first, last + 1);
      const fit = reach < widest ? circleThrough(at(0), at(1 / 3), at(2 / 3)) : circleThrough(at(0), at(1 / 2), at(1));
      const probes = [at(1 / 4), at(3 / 4), chain[last], at(1)];
      if (!probes.every((point) => distance(point, ontoCircle(fit, point)) < noise)) break;
      [circle, widest] = [fit, Math.max(widest, reach)];
    }
    const isWhole = last - first === segments;
    if (circle && (isWhole || widest > circle.radius * MIN_SPAN || Math.abs(span(first) - span(first + 1)) < noise))
      circles.fill(circle, first, (first = last));
    else first = last - 1;
  }
  return circles;
}
