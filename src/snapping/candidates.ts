// Gathers the landmarks that lie near a pixel and are not cut away, whatever stands before them.
import { frustumPlanes, project, rayThrough, type View, windowOf, worldPerPixel } from '../camera/view.js';
import { Repeated } from '../instances/repeated.js';
import type { Line } from '../lines/line.js';
import { AFFINE, normalized, originOf, transform } from '../math/affine.js';
import { BOX, reachOfBox } from '../math/boxes.js';
import { clipPolygon } from '../math/polygons.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { add, clamp, cross, distance, dot, ORIGIN, scale, subtract, vectorAt } from '../math/vectors.js';
import { planesInto, planesTest } from '../picking/box-tests.js';
import type { Picker } from '../picking/picker.js';
import { planesCutting } from '../scene/clip.js';
import { greatestScale } from '../scene/measure.js';
import { GHOST, type Store, UNPICKABLE } from '../scene/store.js';
import { finish } from '../slices.js';
import type { Circle } from './circles.js';
import { crossingOf, heightOver, type MeshOutlines, outlinesOf, prepareSnapping } from './meshes.js';
import { type SnapFeature, NOISE, type Outline, type SnapKind } from './outline.js';

/** In CSS pixels. */
const REACH = 10;
/** What one snap may spend: triangles to search for creases, and landmarks to look at. */
const MAX_TRIANGLES = 32_000;
const MAX_LANDMARKS = 5000;
/** In pixels: the patches that may stand in for a mesh that idle time has yet to search, or for a very long section. */
const PATCHES = [320, 60, REACH];

/** One copy of a row's content. */
interface Place {
  readonly row: number;
  readonly index?: number;
  readonly outlines?: MeshOutlines;
  /** From its landmarks' space to the world. */
  readonly matrix: Float64Array;
  /** The planes that cut it, in that space. What is over one is cut away. */
  readonly cuts: Float64Array[];
  /** How far rounding may have moved its points, in world units. */
  readonly slack: number;
}

export interface Candidate {
  readonly snap: SnapKind;
  readonly place: Place;
  readonly point: Vec3;
  readonly circle?: Circle;
  /** It is on a line where two cuts meet, which is an edge only within a solid. */
  readonly needsFace?: boolean;
  readonly score: number;
}

export const isSnappable = (store: Store, row: number): boolean =>
  !(store.flags[row] & (UNPICKABLE | GHOST)) && !!store.opacity[row];

export const isCutAway = ({ cuts, slack }: Place, point: Vec3): boolean => cuts.some((cut) => heightOver(cut, point) > slack);

/** The frustum of a square about a pixel: from the eye, or in the space that `matrix` leads out of. */
export function planesAbout(view: View, [x, y]: Vec2, reach: number, matrix?: Float64Array): Float64Array {
  const planes = frustumPlanes(view, windowOf(view, { x: x - reach, y: y - reach, width: reach * 2, height: reach * 2 }));
  return matrix ? planesInto(matrix, planes, view.eye) : planes;
}

function placeOf(store: Store, row: number, matrix: Float64Array, size: number): Place {
  const origin = originOf(matrix, 0);
  const cuts = planesCutting(store, row, origin).map(([x, y, z, d]) => planesInto(matrix, Float64Array.of(x, y, z, -d), origin));
  return { row, matrix, cuts, slack: size * greatestScale(matrix) * NOISE };
}

/** So far each way along the line where two planes meet. */
function meetingOf(first: Float64Array, second: Float64Array, reach: number): SnapFeature {
  const [a, b] = [vectorAt(first, 0), vectorAt(second, 0)];
  const along = cross(a, b);
  const middle = scale(cross(along, add(scale(b, first[3]), a, -second[3])), 1 / dot(along, along));
  return { snap: 'edge', from: add(middle, normalized(along), -reach), to: add(middle, normalized(along), reach) };
}

/** The best first. `firstRow` is the one under the pixel. */
export function candidatesAt(picker: Picker, view: View, pixel: Vec2, firstRow?: number): Candidate[] {
  const { store } = picker;
  const ray = rayThrough(view, ...pixel);
  const planes = planesAbout(view, pixel, REACH);
  const candidates: Candidate[] = [];
  let [trianglesLeft, landmarksLeft] = [MAX_TRIANGLES, MAX_LANDMARKS];

  function offer(place: Place, { snap, from, to, circle }: SnapFeature, needsFace?: boolean): void {
    const { matrix, cuts, slack } = place;
    let point = from;
    if (--landmarksLeft < 0) return;
    if (to) {
      const along = subtract(to, from);
      const start = cross(subtract(transform(matrix, 0, from), ray.origin), ray.direction);
      const step = cross(transform(matrix, 0, along, 0), ray.direction);
      point = add(from, along, clamp(-dot(start, step) / dot(step, step) || 0, 0, 1));
      for (const cut of cuts) {
        // What lies in a plane does not pass through it.
        const corner = Math.abs(heightOver(cut, from) - heightOver(cut, to)) > slack && crossingOf(cut, from, to);
        if (corner) offer(place, { snap: 'vertex', from: corner }, needsFace);
      }
    }
    const { x, y, depth, visible } = project(view, transform(matrix, 0, point));
    const pixels = Math.hypot(x - pixel[0], y - pixel[1]);
    if (!visible || pixels > REACH || isCutAway(place, point)) return;
    // Points beat edges. At one pixel the nearer wins, and so does the smaller circle, which is the hole in a ring.
    const pixelsDeep = (view.orthographic ? depth : Math.log(depth)) / worldPerPixel(view, 1);
    const radius = ((circle?.radius ?? 0) * greatestScale(matrix)) / worldPerPixel(view, depth);
    candidates.push({ snap, place, point, circle, needsFace, score: pixels + (to ? REACH : 0) + (pixelsDeep + radius) * 1e-4 });
  }

  /** The outline of as much round the pixel as half of the remaining budget pays for. */
  function patchOf(matrix: Float64Array, find: (region: Float64Array, limit: number) => Outline | null): Outline | undefined {
    if (trianglesLeft < MAX_TRIANGLES / 16) return;
    trianglesLeft /= 2;
    for (const reach of PATCHES) {
      const outline = find(planesAbout(view, pixel, reach, matrix), trianglesLeft);
      if (outline) return outline;
    }
  }

  function creasesNear(outlines: MeshOutlines, matrix: Float64Array): Outline | undefined {
    if (outlines.creases) return outlines.creases;
    void prepareSnapping(store);
    if (outlines.fitsIn(trianglesLeft)) {
      trianglesLeft -= outlines.triangles;
      finish(outlines.steps);
      return outlines.creases;
    }
    return patchOf(matrix, (region, limit) => outlines.creasesInside(region, limit));
  }

  function searchMesh(row: number, outlines: MeshOutlines, toWorld: Float64Array, index?: number): boolean {
    const matrix = toWorld.slice();
    matrix.set(transform(matrix, 0, outlines.meshes[0].centre), 9);
    const place = { ...placeOf(store, row, matrix, outlines.size), outlines, index };
    const { cuts } = place;
    const test = planesTest(planesInto(matrix, planes, view.eye), ORIGIN);
    const sectionNear = (cut: Float64Array): Outline | undefined =>
      outlines.section(cut) ?? patchOf(matrix, (region, limit) => outlines.sectionInside(cut, region, limit));
    for (const outline of [creasesNear(outlines, matrix), ...cuts.map(sectionNear)])
      outline?.hierarchy.search(test, { far: 0 }, (item) => offer(place, outline.landmarks[item]));
    cuts.forEach((cut, at) =>
      cuts.slice(0, at).forEach((other) => offer(place, meetingOf(cut, other, outlines.size * 1e3), true)),
    );
    return --landmarksLeft < 0;
  }

  function searchLine(row: number, { path }: Line, matrix: Float64Array): void {
    const place = placeOf(store, row, matrix, distance(path.bounds!.min, path.bounds!.max));
    const local = planesInto(matrix, planes, view.eye);
    path.search(planesTest(local, ORIGIN), { far: 0 }, (index) => {
      const [from, to] = [vectorAt(path.points, path.startOf(index)), vectorAt(path.points, path.endOf(index))];
      if (landmarksLeft < 0 || !clipPolygon([from, to], local)[0]) return;
      const segment = { ...place, index };
      offer(segment, { snap: 'edge', from, to });
      for (const end of [from, to]) offer(segment, { snap: 'vertex', from: end });
    });
  }

  // Near rows come first, so that a budget runs out on what is probably hidden.
  const back = scale(view.forward, -1);
  const nearness = (row: number): number => (row === firstRow ? 1e300 : reachOfBox(store.boxes, row * BOX, ...back));
  for (const row of picker.rowsInside(view, planes).sort((a, b) => nearness(b) - nearness(a))) {
    if (!isSnappable(store, row) || landmarksLeft < 0) continue;
    const content = store.content[row]!;
    const matrix = store.contentMatrix(row, new Float64Array(AFFINE));
    const outlines = outlinesOf(content);
    if (content.kind === 'line') searchLine(row, content as Line, matrix);
    else if (outlines && content instanceof Repeated)
      content.eachInside({ store, view, planes }, row, (copy, index) => searchMesh(row, outlines, copy, index));
    else if (outlines) searchMesh(row, outlines, matrix);
  }
  return candidates.sort((a, b) => a.score - b.score);
}
