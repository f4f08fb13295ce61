// A flat drawing as runs of straight segments. Its two axes are an element's x and z.
export const MAX_DRAWING_POINTS = 500_000;

export type Topology = 'polygon' | 'polyline' | 'segments' | 'triangles';
export type FillRule = 'nonzero' | 'evenodd';

export interface Ring {
  /** Pairs, with no point twice running. A closed ring ends with its first point. */
  readonly points: number[];
  closed: boolean;
  /** For a triangle: the u v of its three corners. */
  uvs?: Float64Array;
}

export function addPoint(points: number[], x: number, y: number): void {
  if (x !== points[points.length - 2] || y !== points[points.length - 1]) points.push(x, y);
}

export function close(ring: Ring): void {
  addPoint(ring.points, ring.points[0], ring.points[1]);
  ring.closed = true;
}

export const hasLength = ({ points }: Ring): boolean => points.length > 2;

/** Positive where the ring turns from x toward the second axis. */
export function areaOf({ points: p }: Ring): number {
  let twice = 0;
  for (let at = 4; at < p.length; at += 2) twice += (p[at - 2] - p[0]) * (p[at + 1] - p[1]) - (p[at] - p[0]) * (p[at - 1] - p[1]);
  return twice / 2;
}

export function ringsOfPoints(list: ArrayLike<number>, topology: Topology = 'polygon', uvs?: Float64Array | null): Ring[] {
  const triangles = topology === 'triangles';
  const step = triangles ? 6 : topology === 'segments' ? 4 : list.length;
  const count = list.length / 2;
  if (list.length % step) throw new Error(`points has ${count} pairs; expected ${step / 2} for each of the ${topology}`);
  if (triangles && uvs && uvs.length !== list.length)
    throw new Error(`uvs has ${uvs.length / 2} pairs; expected ${count}, as in points`);
  const rings: Ring[] = [];
  for (let start = 0; start < list.length; start += step) {
    const ring: Ring = { points: [], closed: false, uvs: triangles ? uvs?.subarray(start, start + 6) : undefined };
    for (let at = start; at < start + step; at += 2) addPoint(ring.points, list[at], list[at + 1]);
    if (triangles || topology === 'polygon') close(ring);
    if (triangles ? areaOf(ring) : hasLength(ring)) rings.push(ring);
  }
  return rings;
}
