// Reads loose segments as a drawing: its corners, its straight and round edges, and the centres of those.
import { weld } from '../geometry/weld.js';
import { CREASE_COSINE } from '../lines/edges.js';
import { normalized } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import type { Vec3 } from '../math/types.js';
import { cross, distance, dot, subtract, vectorAt } from '../math/vectors.js';
import { Hierarchy } from '../picking/hierarchy.js';
import { arcsOf, type Circle } from './circles.js';

export type SnapKind = 'vertex' | 'center' | 'edge' | 'face';

/** An edge runs to `to`; the others are points. */
export interface SnapFeature {
  readonly snap: SnapKind;
  readonly from: Vec3;
  readonly to?: Vec3;
  readonly circle?: Circle;
}

export interface Outline {
  readonly landmarks: readonly SnapFeature[];
  readonly hierarchy: Hierarchy;
}

/** As shares of a mesh's size: how far rounding may have moved its vertices, and the cracks that a chain of edges runs across. */
export const NOISE = 3e-6;
const CRACK = 2e-5;
/** It yields after this many vertices. */
const STEP = 1024;

interface Joint {
  readonly id: number;
  readonly point: Vec3;
  readonly links: Joint[];
  walked?: boolean;
}

const heading = (from: Vec3, to: Vec3): Vec3 => normalized(subtract(to, from));

/** One edge runs through it, and bends less than faces do at a crease. */
const isSmooth = ({ point, links }: Joint): boolean =>
  links.length === 2 && dot(heading(links[0].point, point), heading(point, links[1].point)) > CREASE_COSINE;

/** Without the points that only divide a straight side. A loop then starts at its longest side, so that no arc is split. */
function straightened(chain: Vec3[], isLoop: boolean, noise: number): Vec3[] {
  const bends = (before: Vec3, point: Vec3, after: Vec3): boolean =>
    Math.hypot(...cross(heading(before, after), subtract(point, before))) > noise / 4;
  const side = (points: Vec3[], end: number): number => distance(points.at(end - 1)!, points[end]);
  const kept = [chain[0]];
  for (let at = 1; at < chain.length - 1; at++) {
    // Exporters leave specks of sides among a curve's chords.
    const isSpeck = at > 1 && side(chain, at) * 50 < Math.min(side(chain, at - 1), side(chain, at + 1));
    if (!(isSpeck && kept.at(-1) === chain[at - 1]) && bends(kept.at(-1)!, chain[at], chain[at + 1])) kept.push(chain[at]);
  }
  if (!isLoop) return [...kept, chain.at(-1)!];
  if (kept[2] && !bends(kept.at(-1)!, kept[0], kept[1])) kept.shift();
  const start = kept.reduce((longest, _, at) => (side(kept, at) > side(kept, longest) ? at : longest), 0);
  return [...kept.slice(start), ...kept.slice(0, start + 1)];
}

/** `ends` has two points for each segment, of a mesh of that size. */
export function* outlineOf(ends: Float32Array, size: number, landmarks: SnapFeature[] = []): Generator<void, Outline> {
  const firsts = yield* weld(ends, size * CRACK);
  const joints = new Map<number, Joint>();
  const jointAt = (id: number): Joint => cached(joints, id, () => ({ id, point: vectorAt(ends, id * 3), links: [] }));
  for (let end = 0; end < firsts.length; end++) {
    const [joint, other] = [jointAt(firsts[end]), jointAt(firsts[end ^ 1])];
    if (joint !== other && !joint.links.includes(other)) joint.links.push(other);
    if (end % STEP === 0) yield;
  }
  let steps = 0;
  // Chains run from corner to corner. What those leave are loops.
  for (const loops of [false, true]) {
    for (const start of joints.values()) {
      if (++steps % STEP === 0) yield;
      if (start.walked || isSmooth(start) !== loops) continue;
      start.walked = true;
      // Where a crease only fades out is no corner.
      if (!loops && start.links[1]) landmarks.push({ snap: 'vertex', from: start.point });
      for (let next of start.links) {
        if (next.walked) continue;
        const points = [start.point, next.point];
        for (let last = start; !next.walked && isSmooth(next); points.push(next.point)) {
          next.walked = true;
          [last, next] = [next, next.links[+(next.links[0] === last)]];
        }
        const chain = straightened(points, loops, size * NOISE);
        const circles = arcsOf(chain, size * NOISE);
        for (let at = 0; at < circles.length; at++) {
          const [from, circle] = [chain[at], circles[at]];
          landmarks.push({ snap: 'edge', from, to: chain[at + 1], circle });
          if (circle && circle !== circles[at - 1]) landmarks.push({ snap: 'center', from: circle.centre, circle });
          // One or two shallow bends, between corners, as at a gable, make no curve.
          if (!circle && at && circles.length < 4 && start.links[1] && next.links[1]) landmarks.push({ snap: 'vertex', from });
          if (++steps % STEP === 0) yield;
        }
      }
    }
  }
  const hierarchy = new Hierarchy(landmarks.length, (item, box) => {
    const { from, to = from } = landmarks[item];
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.min(from[axis], to[axis]);
      box[axis + 3] = Math.max(from[axis], to[axis]);
    }
  });
  yield* hierarchy.buildInSteps();
  return { landmarks, hierarchy };
}
