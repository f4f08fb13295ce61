// A drawing raised from y = 0 to y = 1.
import earcut from 'earcut';
import { crossing, type RingNode, ringTree, visitNear } from '../drawing/ring-tree.js';
import { areaOf, close, type FillRule, type Ring } from '../drawing/rings.js';
import { formatCount } from '../values/kinds.js';
import { Geometry } from './geometry.js';
import { rebased } from './mesh.js';

/** Walls that meet at less than 20 degrees are parts of one curve. */
const SMOOTH = 0.94;
/** Triangulating a long, smooth outline takes the square of its length: seconds at this size, and minutes at five times it. */
const MOST_POINTS_IN_SOLID = 100_000;

function contains({ points: p }: Ring, x: number, y: number): boolean {
  let winding = 0;
  for (let at = 2; at < p.length; at += 2) winding += crossing(p[at - 2] - x, p[at - 1] - y, p[at] - x, p[at + 1] - y);
  return winding !== 0;
}

/** Each solid part as its outer ring, then its holes. Rings that the fill rule leaves inside a solid are dropped. */
function solidsOf(nodes: RingNode[], rule: FillRule): Ring[][] {
  const fills = (winding: number): boolean => (rule === 'evenodd' ? winding % 2 : winding) !== 0;
  const leaves = nodes.flatMap((node) => (node.ring ? [{ node, area: areaOf(node.ring) }] : []));
  const done = new Map<RingNode, { winding: number; solid?: Ring[]; rank: number }>();
  const solids: Ring[][] = [];
  for (const { node, area } of leaves.sort((a, b) => Math.abs(b.area) - Math.abs(a.area))) {
    const [ax, ay, bx, by] = node.ring!.points;
    // A point just inside, since rings may share corners and edges.
    const inward = Math.sign(area) * 1e-4;
    const x = (ax + bx) / 2 - (by - ay) * inward,
      y = (ay + by) / 2 + (bx - ax) * inward;
    let parent: { winding: number; solid?: Ring[]; rank: number } = { winding: 0, rank: -1 };
    visitNear(nodes, x, y, 0, (other) => {
      const around = done.get(other);
      const encloses =
        other.left <= node.left && other.right >= node.right && other.top <= node.top && other.bottom >= node.bottom;
      if (around && around.rank > parent.rank && encloses && contains(other.ring!, x, y)) parent = around;
    });
    const winding = parent.winding + Math.sign(area);
    let { solid } = parent;
    if (fills(winding) !== fills(parent.winding)) {
      if (fills(winding)) solids.push((solid = []));
      solid!.push(node.ring!);
    }
    done.set(node, { winding, solid, rank: done.size });
  }
  return solids;
}

export function extrusion(rings: Ring[], rule: FillRule): Geometry | null {
  rings.forEach(close);
  const nodes = ringTree(rings.filter(areaOf));
  if (!nodes.length) return null;
  const [{ left, top, right, bottom }] = nodes;
  const points: number[] = [],
    normals: number[] = [],
    uvs: number[] = [],
    indices: number[] = [];

  const addCaps = (solid: Ring[]): void => {
    const flat = solid.flatMap((ring) => ring.points);
    if (flat.length / 2 - solid.length > MOST_POINTS_IN_SOLID) {
      throw new RangeError(`the limit is ${formatCount(MOST_POINTS_IN_SOLID)} points in one outline and its holes`);
    }
    let end = 0;
    const triangles = earcut(
      flat,
      solid.slice(0, -1).map((ring) => (end += ring.points.length / 2)),
    );
    for (const y of [0, 1]) {
      const first = points.length / 3;
      for (let at = 0; at < flat.length; at += 2) {
        points.push(flat[at], y, flat[at + 1]);
        normals.push(0, y * 2 - 1, 0);
        uvs.push((flat[at] - left) / (right - left), (flat[at + 1] - top) / (bottom - top));
      }
      // Earcut's triangles all turn from x toward z, which faces down.
      for (const index of y ? triangles.reverse() : triangles) indices.push(first + index);
    }
  };

  const addWalls = (ring: Ring, place: number): void => {
    const p = ring.points;
    const count = p.length / 2 - 1;
    const outward = areaOf(ring) > 0 === !place ? 1 : -1;
    let perimeter = 0;
    const walls = Array.from({ length: count }, (_, wall) => {
      const dx = p[wall * 2 + 2] - p[wall * 2],
        dz = p[wall * 2 + 3] - p[wall * 2 + 1];
      const length = Math.hypot(dx, dz);
      return { x: (dz / length) * outward, z: (-dx / length) * outward, ends: [perimeter, (perimeter += length)] };
    });
    walls.forEach(({ x, z, ends }, wall) => {
      const first = points.length / 3;
      // Left, then right, as seen from outside.
      for (const end of outward > 0 ? [1, 0] : [0, 1]) {
        const beside = walls[(wall + count + end * 2 - 1) % count];
        const share = +(x * beside.x + z * beside.z > SMOOTH);
        for (const y of [0, 1]) {
          points.push(p[(wall + end) * 2], y, p[(wall + end) * 2 + 1]);
          normals.push(x + beside.x * share, 0, z + beside.z * share);
          uvs.push(outward > 0 ? 1 - ends[end] / perimeter : ends[end] / perimeter, 1 - y);
        }
      }
      indices.push(first, first + 2, first + 3, first, first + 3, first + 1);
    });
  };

  for (const solid of solidsOf(nodes, rule)) {
    addCaps(solid);
    solid.forEach(addWalls);
  }
  return new Geometry({
    ...rebased(points),
    normals: new Float32Array(normals),
    uvs: new Float32Array(uvs),
    indices: new Uint32Array(indices),
  });
}
