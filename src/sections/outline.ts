// The lines of a section: round each cap, and where two caps meet.
import type { Ring } from '../drawing/rings.js';
import type { Vec3 } from '../math/types.js';
import { add, dot, subtract } from '../math/vectors.js';
import { type CutPlane, heightOver, pointOn } from './planes.js';
import type { Region } from './regions.js';

/** Adds what `others` leave of a line. */
function addLine(lines: number[], from: Vec3, to: Vec3, others: readonly CutPlane[]): void {
  for (const other of others) {
    const start = heightOver(other, from),
      end = heightOver(other, to);
    // The same plane may be written twice.
    if (Math.max(start, end) < 1e-9) continue;
    if (Math.min(start, end) >= 0) return;
    const crossing = add(from, subtract(to, from), start / (start - end));
    if (start > 0) from = crossing;
    else to = crossing;
  }
  lines.push(from[0], from[1], from[2], to[0], to[1], to[2]);
}

export function addOutline(lines: number[], { points }: Ring, plane: CutPlane, others: readonly CutPlane[]): void {
  let from = pointOn(plane, points[0], points[1]);
  for (let at = 2; at < points.length; at += 2) addLine(lines, from, (from = pointOn(plane, points[at], points[at + 1])), others);
}

/** Adds the creases between a cap and those in the planes that follow its own. */
export function addCorners(lines: number[], { rings }: Region, plane: CutPlane, planes: readonly CutPlane[]): void {
  for (let index = planes.indexOf(plane) + 1; index < planes.length; index++) {
    const other = planes[index];
    const [a, b, c] = [dot(other.normal, plane.u), dot(other.normal, plane.v), heightOver(other, plane.origin)];
    if (Math.hypot(a, b) < 1e-6) continue;
    const crossings: [x: number, y: number][] = [];
    for (const { points: p } of rings) {
      for (let at = 2; at < p.length; at += 2) {
        const [start, end] = [a * p[at - 2] + b * p[at - 1] + c, a * p[at] + b * p[at + 1] + c];
        if (start > 0 === end > 0) continue;
        const share = start / (start - end);
        crossings.push([p[at - 2] + (p[at] - p[at - 2]) * share, p[at - 1] + (p[at + 1] - p[at - 1]) * share]);
      }
    }
    crossings.sort((p, q) => (p[0] - q[0]) * b - (p[1] - q[1]) * a);
    const rest = planes.filter((each) => each !== plane && each !== other);
    for (let at = 1; at < crossings.length; at += 2)
      addLine(lines, pointOn(plane, ...crossings[at - 1]), pointOn(plane, ...crossings[at]), rest);
  }
}
