// Moves a pick to the nearest corner, centre or edge that can be seen.
import { frustumPlanes, project, rayThrough, type View, windowOf, worldPerPixel } from '../camera/view.js';
import { Repeated } from '../instances/repeated.js';
import type { Line } from '../lines/line.js';
import { AFFINE, normalized, originOf, transform } from '../math/affine.js';
import { BOX, reachOfBox } from '../math/boxes.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { add, clamp, cross, distance, dot, ORIGIN, scale, subtract } from '../math/vectors.js';
import { planesInto, planesTest } from '../picking/box-tests.js';
import type { RowHit } from '../picking/cast.js';
import type { Picker } from '../picking/picker.js';
import { planesCutting } from '../scene/clip.js';
import { greatestScale } from '../scene/measure.js';
import { GHOST, UNPICKABLE } from '../scene/store.js';
import { type Circle, ontoCircle } from './circles.js';
import { crossingOf, findCreasesNow, heightOver, type MeshOutlines, outlinesOf, prepareSnapping } from './meshes.js';
import { type Landmark, NOISE, type Outline, type SnapKind } from './outline.js';

export interface SnappedHit extends RowHit {
  readonly snap?: SnapKind;
  /** Of a round edge, whose axis is then the normal. */
  readonly radius?: number;
  readonly center?: Vec3;
}

/** In CSS pixels. */
const REACH = 10;
/** What one snap may spend: triangles to search for creases, landmarks to look at, and rays that test if those are seen. */
const BUDGET = { triangles: 40_000, landmarks: 5000, rays: 400 };
/** In a mesh that is too large for that, the creases are found within the first of these many pixels that is not. */
const PATCHES = [320, 60, REACH];

/** One copy of a row's content. */
interface Place {
  readonly row: number;
  readonly index?: number;
  /** From its landmarks' space to the world. */
  readonly matrix: Float64Array;
  /** The planes that cut it, in that space. What is over one is cut away. */
  readonly cuts: Float64Array[];
  /** How far rounding may have moved its points, in world units. */
  readonly slack: number;
}

interface Candidate {
  readonly snap: SnapKind;
  readonly place: Place;
  readonly point: Vec3;
  readonly circle?: Circle;
  /** It is on a line where two cuts meet, which is an edge only within a solid. */
  readonly needsFace?: boolean;
  /** The least wins. */
  readonly score: number;
}

/** In world space, with the exact point of a round edge in place of its chord's. An uneven scale leaves no radius. */
function resolved({
  snap,
  place: { row, index, matrix },
  point,
  circle,
}: Candidate): Omit<SnappedHit, 'distance' | 'normal'> & { normal?: Vec3 } {
  const hit = { snap, row, index, point: transform(matrix, 0, circle && snap === 'edge' ? ontoCircle(circle, point) : point) };
  if (!circle) return hit;
  const spoke = subtract(circle.points[0], circle.centre);
  const [u, v] = [spoke, cross(circle.axis, spoke)].map((each) => transform(matrix, 0, each, 0));
  const radius = Math.hypot(...u);
  const isRound = Math.hypot(dot(u, u) - dot(v, v), dot(u, v)) < 1e-5 * dot(u, u);
  return { ...hit, normal: normalized(cross(u, v)), ...(isRound && { radius, center: transform(matrix, 0, circle.centre) }) };
}

export function snapAt(picker: Picker, view: View, pixel: Vec2): SnappedHit | undefined {
  const { store } = picker;
  const [x, y] = pixel;
  const ray = rayThrough(view, x, y);
  const isIgnored = (row: number): boolean => !!(store.flags[row] & (UNPICKABLE | GHOST)) || !store.opacity[row];
  const [under] = picker.cast(ray, view, pixel, false, isIgnored) as (RowHit | undefined)[];
  const within = (pixels: number): Float64Array =>
    frustumPlanes(view, windowOf(view, { x: x - pixels, y: y - pixels, width: pixels * 2, height: pixels * 2 }));
  const planes = within(REACH);
  const budget = { ...BUDGET };
  const candidates: Candidate[] = [];

  function offer(place: Place, { snap, from, to, circle }: Landmark, needsFace?: boolean): void {
    const { matrix, cuts, slack } = place;
    let point = from;
    budget.landmarks--;
    if (to) {
      const along = subtract(to, from);
      const [start, step] = [subtract(transform(matrix, 0, from), ray.origin), transform(matrix, 0, along, 0)].map((each) =>
        cross(each, ray.direction),
      );
      point = add(from, along, clamp(-dot(start, step) / dot(step, step) || 0, 0, 1));
      for (const cut of cuts) {
        // What lies in a plane does not pass through it.
        const corner = Math.abs(heightOver(cut, from) - heightOver(cut, to)) > slack && crossingOf(cut, from, to);
        if (corner) offer(place, { snap: 'vertex', from: corner }, needsFace);
      }
    }
    const seen = project(view, transform(matrix, 0, point));
    const pixels = Math.hypot(seen.x - x, seen.y - y);
    if (!seen.visible || pixels > REACH || cuts.some((cut) => heightOver(cut, point) > slack)) return;
    // Points beat edges. At one pixel the nearer wins, and then the smaller circle, which is the hole in a ring.
    const depth = (view.orthographic ? seen.depth : Math.log(seen.depth)) / worldPerPixel(view, 1);
    const radius = ((circle?.radius ?? 0) * greatestScale(matrix)) / worldPerPixel(view, seen.depth);
    candidates.push({ snap, place, point, circle, needsFace, score: pixels + (to ? REACH : 0) + (depth + radius) * 1e-4 });
  }

  function placeOf(row: number, matrix: Float64Array, size: number, index?: number): Place {
    const origin = originOf(matrix, 0);
    const cuts = planesCutting(store, row, origin).map(([a, b, c, d]) =>
      planesInto(matrix, Float64Array.of(a, b, c, -d), origin),
    );
    return { row, index, matrix, cuts, slack: size * greatestScale(matrix) * NOISE };
  }

  function searchMesh(row: number, outlines: MeshOutlines, toWorld: Float64Array, index?: number): void {
    const matrix = toWorld.slice();
    matrix.set(transform(matrix, 0, outlines.meshes[0].centre), 9);
    const place = placeOf(row, matrix, outlines.size, index);
    const test = planesTest(planesInto(matrix, planes, view.eye), ORIGIN);
    const search = ({ hierarchy, landmarks }: Outline): void =>
      hierarchy.search(test, { far: 0 }, (item) => budget.landmarks > 0 && offer(place, landmarks[item]));
    if (!outlines.creases) {
      void prepareSnapping(store);
      if (outlines.triangles <= budget.triangles) {
        budget.triangles -= outlines.triangles;
        findCreasesNow(outlines);
      }
    }
    let { creases } = outlines;
    for (const pixels of PATCHES) {
      if (!creases && budget.triangles >= BUDGET.triangles / 4) {
        creases = outlines.creasesInside(planesInto(matrix, within(pixels), view.eye), budget.triangles / 2);
        if (creases || pixels === REACH) budget.triangles /= 2;
      }
    }
    if (creases) search(creases);
    place.cuts.forEach((cut, count) => {
      search(outlines.section(cut));
      for (const other of place.cuts.slice(0, count)) {
        const [a, b] = [cut, other] as unknown as Vec3[];
        const along = cross(a, b);
        const middle = scale(cross(along, add(scale(b, cut[3]), a, -other[3])), 1 / dot(along, along));
        const [from, to] = [-1e3, 1e3].map((sizes) => add(middle, normalized(along), sizes * outlines.size));
        offer(place, { snap: 'edge', from, to }, true);
      }
    });
  }

  function searchLine(row: number, { path }: Line, matrix: Float64Array): void {
    const place = placeOf(row, matrix, distance(path.bounds!.min, path.bounds!.max));
    path.search(planesTest(planesInto(matrix, planes, view.eye), ORIGIN), { far: 0 }, (index) => {
      if (budget.landmarks < 0) return;
      const [from, to] = [path.startOf(index), path.endOf(index)].map(
        (at) => [...path.points.subarray(at, at + 3)] as unknown as Vec3,
      );
      offer({ ...place, index }, { snap: 'edge', from, to });
      for (const end of [from, to]) offer({ ...place, index }, { snap: 'vertex', from: end });
    });
  }

  // Near rows come first, so that a budget runs out on what is probably hidden.
  const [backX, backY, backZ] = scale(view.forward, -1);
  const nearness = (row: number): number =>
    row === under?.row ? 1e300 : reachOfBox(store.boxes, row * BOX, backX, backY, backZ);
  for (const row of picker.rowsInside(view, planes).sort((a, b) => nearness(b) - nearness(a))) {
    if (isIgnored(row) || budget.landmarks < 0) continue;
    const content = store.content[row]!;
    const matrix = store.contentMatrix(row, new Float64Array(AFFINE));
    const outlines = outlinesOf(content);
    if (content.kind === 'line') searchLine(row, content as Line, matrix);
    else if (outlines && content instanceof Repeated) {
      content.eachInside({ store, view, planes }, row, (copy, index) => {
        searchMesh(row, outlines, copy, index);
        return --budget.landmarks < 0;
      });
    } else if (outlines) searchMesh(row, outlines, matrix);
  }

  function isSeen({ place: { matrix, slack, row }, needsFace }: Candidate, local: Vec3): boolean {
    if (budget.rays-- < 0) return false;
    const point = transform(matrix, 0, local);
    const at = project(view, point);
    const sight = rayThrough(view, at.x, at.y);
    // A face that is seen at a slant may stand before its own edge by many times the rounding.
    const [far, margin] = [distance(point, sight.origin), slack * 10];
    const hit = picker.opaqueAlong(sight, view, far + margin, undefined, [at.x, at.y]);
    return hit ? hit.distance > far - margin && (!needsFace || hit.row === row) : !needsFace;
  }
  // A centre in the open air counts only if some of its arc shows.
  const isVisible = (each: Candidate): boolean =>
    isSeen(each, each.point) && (each.snap !== 'center' || each.circle!.points.some((point) => isSeen(each, point)));

  const kind = under && store.content[under.row]!.kind;
  const best = candidates.sort((a, b) => a.score - b.score).find(isVisible);
  if (kind === 'points' || !best)
    return under && { ...under, snap: kind === 'points' ? 'vertex' : kind === 'line' ? 'edge' : 'face' };
  let hit = resolved(best);
  // Of the two ends of a hole, the near one is meant.
  for (const other of best.snap === 'center' ? candidates : []) {
    const step = subtract(transform(other.place.matrix, 0, other.point), hit.point);
    const isNearerOnAxis =
      dot(step, view.forward) < -best.place.slack && Math.hypot(...cross(step, hit.normal!)) < best.place.slack * 10;
    if (other.snap === 'center' && isNearerOnAxis && isVisible(other)) hit = resolved(other);
  }
  const { normal = under?.row === hit.row ? under.normal : scale(ray.direction, -1) } = hit;
  return {
    ...hit,
    distance: dot(subtract(hit.point, ray.origin), ray.direction),
    normal: scale(normal, dot(normal, ray.direction) > 0 ? -1 : 1),
  };
}
