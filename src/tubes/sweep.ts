// Sweeps a circle along a route. Its frame turns only about the axis of each corner (parallel transport), so it never twists.
import { normalized } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { across, add, cross, dot, rotated, scale, subtract } from '../math/vectors.js';
import type { Ring, RingWriter } from './rings.js';
import type { Route, Stop } from './route.js';

/** Rings turn as much in a corner as vertices do in a ring, or less in a wide bend. A corner of no steps is a mitre. */
function stepsOf({ angle, bend, radius }: Stop, sides: number): number {
  const finer = bend > 2 * radius ? Math.min(Math.sqrt((bend + radius) / (3 * radius)), 4) : 1;
  const steps = Math.ceil((angle * sides * finer) / (2 * Math.PI) - 1e-6);
  return steps > 1 ? steps : 0;
}

const domeSteps = (sides: number): number => Math.ceil(sides / 4);

/** How many rings `sweep` writes. */
export function countRings({ stops, closed }: Route, sides: number): number {
  let rings = closed ? 1 : 4;
  for (const stop of stops) rings += stop.jointed ? 2 * domeSteps(sides) + 2 : stepsOf(stop, sides) + 1;
  return rings;
}

const anyAcross = (direction: Vec3): Vec3 => across(Math.abs(direction[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0], direction)!;

/** What the tube turns about. Any axis will do where it goes straight on, or straight back. */
const axisOf = (before: Stop, stop: Stop): Vec3 =>
  stop.angle > 1e-6 && stop.angle < Math.PI - 1e-6
    ? normalized(cross(before.direction, stop.direction))
    : anyAcross(stop.direction);

/** How far a frame has turned about the tube once it has been carried round a loop. */
function turnOfLoop(stops: readonly Stop[], start: Vec3): number {
  const end = stops.reduce((u, stop, at) => rotated(u, axisOf(stops.at(at - 1)!, stop), stop.angle), start);
  return Math.atan2(dot(cross(start, end), stops.at(-1)!.direction), dot(start, end));
}

/** `period` is the length over which u grows by 1. A loop gets the nearest that fits it a whole number of times. */
export function sweep({ stops, closed }: Route, period: number, writer: RingWriter): void {
  const { sides } = writer;
  const [first, last] = [stops[0], stops.at(-1)!];
  const shortcutOf = ({ bend, angle }: Stop): number => bend * (2 * Math.tan(angle / 2) - angle);
  const length = stops.reduce((sum, stop) => sum + stop.length - shortcutOf(stop), 0);
  const perUnit = closed ? Math.max(Math.round(length / period), 1) / length : 1 / period;
  let u = anyAcross((closed ? last : first).direction);
  // A loop meets itself at the nearest vertex, and what is left of its turn is spread along it.
  const turn = closed ? turnOfLoop(stops, u) : 0;
  const sidesTurned = Math.round((turn * sides) / (2 * Math.PI));
  const twist = ((sidesTurned * 2 * Math.PI) / sides - turn) / length;
  let travelled = 0;

  const ringAt = (stop: Stop, tangent: Vec3, lean: number, radius = stop.radius, centre = stop.point): Ring => {
    const { index } = stop;
    const v = cross(tangent, u);
    return {
      centre,
      u,
      v,
      tangent,
      radius,
      lean,
      along: travelled * perUnit,
      from: index,
      to: index,
      share: 0,
      crease: undefined,
    };
  };
  const leanBetween = (a: Stop, b: Stop, apart: number): number => (a.radius - b.radius) / Math.hypot(apart, a.radius - b.radius);

  /** `sign` is 1 for one that ends a solid, and −1 for one that starts it. */
  function addDome(stop: Stop, tangent: Vec3, sign: number): void {
    const steps = domeSteps(sides);
    for (let step = 0; step <= steps; step++) {
      const height = Math.sin((((sign > 0 ? step : step - steps) / steps) * Math.PI) / 2);
      const radius = stop.radius * Math.sqrt(1 - height * height);
      writer.add(ringAt(stop, tangent, height, radius, add(stop.point, tangent, height * stop.radius)));
    }
  }

  /** With `exitOnly`, it writes only the last ring, which starts a loop. */
  function addCorner(before: Stop, stop: Stop, after: Stop, exitOnly = false): void {
    const { angle, bend, index } = stop;
    const axis = axisOf(before, stop);
    const start = u;
    if (stop.jointed) {
      if (!exitOnly) addDome(stop, before.direction, 1);
      u = across(rotated(start, axis, angle), stop.direction)!;
      return exitOnly ? writer.add(ringAt(stop, stop.direction, 0), false) : addDome(stop, stop.direction, -1);
    }
    const steps = stepsOf(stop, sides);
    const limit = steps && bend;
    const setback = limit * Math.tan(angle / 2);
    const inwardAtStart = cross(axis, before.direction);
    const pivot = add(add(stop.point, before.direction, -setback), inwardAtStart, limit);
    // Where the bend is tighter than the radius, the inner side would fold over. It ends on this line of the mitre instead.
    const mitre = scale(rotated(inwardAtStart, axis, angle / 2), 1 / Math.cos(angle / 2));
    const lean = leanBetween(before, after, before.length + stop.length);
    for (let step = exitOnly ? steps : 0; step <= steps; step++) {
      const part = steps ? step / steps : 0.5;
      const tangent = rotated(before.direction, axis, angle * part);
      const inward = cross(axis, tangent);
      const side = rotated(start, axis, angle * part);
      const other = part < 0.5 ? before : after;
      const share = (Math.abs(2 * part - 1) * setback) / (part < 0.5 ? before : stop).length;
      writer.add(
        {
          centre: add(pivot, inward, -limit),
          u: side,
          v: cross(tangent, side),
          tangent,
          radius: stop.radius + (bend > stop.radius ? (other.radius - stop.radius) * share : 0),
          lean,
          along: (travelled + bend * angle * (part - 0.5)) * perUnit,
          from: index,
          to: other.index,
          share,
          crease: { inward, limit, pull: subtract(mitre, inward), bothWays: !steps },
        },
        !exitOnly,
      );
    }
    u = across(rotated(start, axis, angle), stop.direction)!;
  }

  const firstRing = writer.count;
  if (closed) addCorner(last, first, stops[1], true);
  else {
    writer.add(ringAt(first, first.direction, -1, 0), false);
    writer.add(ringAt(first, first.direction, -1));
    writer.add(ringAt(first, first.direction, leanBetween(first, stops[1], first.length)));
  }
  for (let at = 1; at < stops.length + +closed; at++) {
    const [before, stop] = [stops[at - 1], stops[at % stops.length]];
    const run = before.length - (shortcutOf(before) + shortcutOf(stop)) / 2;
    travelled += run;
    if (twist) u = rotated(u, before.direction, twist * run);
    if (closed || stop !== last) addCorner(before, stop, stops[(at + 1) % stops.length]);
  }
  if (closed) return writer.weldTo(firstRing, sidesTurned);
  const before = stops.at(-2)!;
  writer.add(ringAt(last, last.direction, leanBetween(before, last, before.length)));
  writer.add(ringAt(last, last.direction, 1));
  writer.add(ringAt(last, last.direction, 1, 0));
}
