// A mesh whose parts each have the detail that they need, with no cracks: Cignoni and others' batched multi-triangulation.
//
// The mesh is divided into groups, and each is simplified within its border. What results is divided again, along other borders, and
// so on. A cluster is the triangles that one group made and a later one took. A group is either refined, and so shows what it took,
// or not. If all that took from a refined group are refined too, every border has the same vertices on both its sides.
import { BOX, boxInPlanes, reachOfBox } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { ORIGIN } from '../math/vectors.js';
import type { Lows } from './horizon.js';

/** Stands for the group that made the mesh's own triangles. */
export const NO_GROUP = -1;

export interface Clusters {
  /** The clusters lie in the space of the mesh's `positions` times this. */
  readonly stretch: Vec3;
  /** For a terrain with no holes. */
  readonly lows?: Lows;
  /** For each group, fine before coarse: a box round what it took, and its error unless refined. One that made nothing has Infinity. */
  readonly groupBoxes: Float64Array;
  readonly errors: Float64Array;
  /** For each cluster, in the order of those that took them: its box, and the groups that made and took it. */
  readonly boxes: Float64Array;
  readonly makers: Int32Array;
  readonly takers: Int32Array;
  /** Where each starts in the indices, and then where the last ends. The mesh's own triangles come first. */
  readonly starts: Uint32Array;
}

/** `indices` are the mesh's own triangles in a new order, and then the simpler ones. */
export type ClusteredMesh = Readonly<{ clusters: Clusters; indices: Uint32Array }>;

/** A view, in the clusters' space. */
export interface ClusterView {
  /** As from `frustumPlanes`, about the origin, and giving distances in the world. None culls nothing. */
  readonly planes: Float64Array;
  /** The most that a length grows on its way to the world. */
  readonly scale: number;
  /** A plane, whose value at a point is the error allowed there, in the world; and the least that is allowed anywhere. */
  readonly allowed: readonly number[];
  readonly least: number;
  /** The planes of cuts, in the same way. They take away their positive side. Caps are of the full mesh, so what they cross is refined. */
  readonly cuts: readonly (readonly number[])[];
  /** Whether a cluster's box is out of sight for another reason. */
  hides?(boxes: Float64Array, at: number): boolean;
}

/** The greatest value of a plane in a box, or with a `sign` of -1, the least. */
const extreme = (boxes: Float64Array, at: number, plane: readonly number[], sign: number): number =>
  sign * reachOfBox(boxes, at, sign * plane[0], sign * plane[1], sign * plane[2]) + plane[3];

/** Whether a box, grown by `margin`, is in view and not wholly cut away. A face that lies in a cut is kept. */
function mayShow(boxes: Float64Array, at: number, { planes, allowed, least, cuts }: ClusterView, margin = 0): boolean {
  const isGone = (cut: readonly number[]): boolean =>
    extreme(boxes, at, cut, -1) > margin + Math.max(least, extreme(boxes, at, allowed, 1));
  return boxInPlanes(boxes, at, planes, ORIGIN, margin) && !cuts.some(isGone);
}

function errsTooMuch({ groupBoxes: boxes, errors }: Clusters, group: number, clusterView: ClusterView): boolean {
  const { scale, allowed, least, cuts } = clusterView;
  const [at, error] = [group * BOX, errors[group] * scale];
  if (error === Infinity) return true;
  const isCut = cuts.some((cut) => extreme(boxes, at, cut, -1) <= error && extreme(boxes, at, cut, 1) >= -error);
  return (isCut || error > Math.max(least, extreme(boxes, at, allowed, -1))) && mayShow(boxes, at, clusterView, error);
}

/** The runs of indices to draw, as a start and an end for each, in order. */
export function chooseClusters(clusters: Clusters, clusterView: ClusterView): number[] {
  const { errors, boxes, makers, takers, starts } = clusters;
  const refined = new Uint8Array(errors.length);
  const runs: number[] = [];
  for (let group = 0, first = 0, end = 0; group < errors.length; group++, first = end) {
    for (; takers[end] === group; end++) if (makers[end] !== NO_GROUP) refined[group] |= refined[makers[end]];
    if (!(refined[group] ||= +errsTooMuch(clusters, group, clusterView))) continue;
    for (let cluster = first; cluster < end; cluster++) {
      if (makers[cluster] !== NO_GROUP && refined[makers[cluster]]) continue;
      if (!mayShow(boxes, cluster * BOX, clusterView) || clusterView.hides?.(boxes, cluster * BOX)) continue;
      if (runs.at(-1) === starts[cluster]) runs[runs.length - 1] = starts[cluster + 1];
      else runs.push(starts[cluster], starts[cluster + 1]);
    }
  }
  return runs;
}
