// Moves a pick to the nearest corner, centre or edge that can be seen.
import { project, rayThrough, type View } from '../camera/view.js';
import { determinant, normalized, transform } from '../math/affine.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { cross, distance, dot, scale, subtract } from '../math/vectors.js';
import type { RowHit } from '../picking/cast.js';
import type { Picker } from '../picking/picker.js';
import { type Candidate, candidatesAt, isCutAway, isSnappable, planesAbout } from './candidates.js';
import { ontoCircle } from './circles.js';
import type { SnapKind } from './outline.js';

export interface SnappedHit extends RowHit {
  readonly snap?: SnapKind;
  /** Of a round edge, whose axis is then the normal. */
  readonly radius?: number;
  readonly center?: Vec3;
}

/** One snap tests no more points for what hides them. */
const MAX_RAYS = 400;

/** In world space, with the exact point of a round edge in place of its chord's. An uneven scale leaves no radius. */
function hitOf({
  snap,
  place: { row, index, matrix },
  point,
  circle,
}: Candidate): Partial<SnappedHit> & Pick<RowHit, 'row' | 'point'> {
  const hit = { snap, row, index, point: transform(matrix, 0, circle && snap === 'edge' ? ontoCircle(circle, point) : point) };
  if (!circle) return hit;
  const spoke = subtract(circle.points[0], circle.centre);
  const [u, v] = [spoke, cross(circle.axis, spoke)].map((each) => transform(matrix, 0, each, 0));
  const isRound = Math.hypot(dot(u, u) - dot(v, v), dot(u, v)) < 1e-5 * dot(u, u);
  const size = isRound && { radius: Math.hypot(...u), center: transform(matrix, 0, circle.centre) };
  return { ...hit, ...size, normal: normalized(cross(u, v)) };
}

/** Whether nothing opaque stands before a point of a candidate's space, and unless it is `inAir`, something is drawn there. */
function isSeen(picker: Picker, view: View, { place, needsFace }: Candidate, local: Vec3, inAir?: boolean): boolean {
  const { row, matrix, slack, cuts, outlines } = place;
  const point = transform(matrix, 0, local);
  const { x, y } = project(view, point);
  const sight = rayThrough(view, x, y);
  // A face that is seen at a slant may stand before its own edge by many times the rounding.
  const [far, margin] = [distance(point, sight.origin), slack * 10];
  const hit = picker.opaqueAlong(sight, view, far + margin, undefined, [x, y]);
  if (hit) return hit.distance > far - margin && (!needsFace || hit.row === row);
  if (inAir || !outlines || cuts[0] || picker.store.style[row].doubleSided) return !needsFace;
  // The backs of faces are not drawn.
  return outlines.eachFace(planesAbout(view, [x, y], 1, matrix), ([a, b, c]) => {
    const [u, v] = [b, c].map((corner) => transform(matrix, 0, subtract(corner, a), 0));
    return dot(cross(u, v), sight.direction) * determinant(matrix) <= 0;
  });
}

export function snapAt(picker: Picker, view: View, pixel: Vec2): SnappedHit | undefined {
  const { store } = picker;
  const ray = rayThrough(view, ...pixel);
  const under = picker.cast(ray, view, pixel, false, (row) => !isSnappable(store, row)).at(0);
  const kind = under && store.content[under.row]!.kind;
  // A cloud is picked at one of its points already.
  if (kind === 'points') return { ...under!, snap: 'vertex' };

  let rays = 0;
  const isVisible = (each: Candidate): boolean => {
    const inAir = each.snap === 'center';
    if (++rays > MAX_RAYS || !isSeen(picker, view, each, each.point, inAir)) return false;
    return !inAir || each.circle!.points.some((point) => !isCutAway(each.place, point) && isSeen(picker, view, each, point));
  };
  const candidates = candidatesAt(picker, view, pixel, under?.row);
  const best = candidates.find(isVisible);
  if (!best) return under && { ...under, snap: kind === 'line' ? 'edge' : 'face' };

  let hit = hitOf(best);
  // Of the two ends of a hole, the near one is meant.
  for (const other of best.snap === 'center' ? candidates : []) {
    const step = subtract(transform(other.place.matrix, 0, other.point), hit.point);
    const margin = best.place.slack * 10;
    const isNearerOnAxis = dot(step, view.forward) < -margin && Math.hypot(...cross(step, hit.normal!)) < margin;
    if (other.snap === 'center' && isNearerOnAxis && isVisible(other)) hit = hitOf(other);
  }
  const { normal = under?.row === hit.row ? under.normal : ray.direction } = hit;
  return {
    ...hit,
    distance: dot(subtract(hit.point, ray.origin), ray.direction),
    normal: scale(normal, dot(normal, ray.direction) > 0 ? -1 : 1),
  };
}
