import { memoize } from '../memoize.js';
import { meshSilhouette } from '../outlines/silhouette.js';
import { struct } from '../struct.js';
import { boxFacesWgsl, DRAW } from '../surfaces/batches.wgsl.js';
import { CLOSED, GHOSTED, INSIDE_OUT } from '../surfaces/surface.wgsl.js';
import { surfaceChunk } from '../surfaces/translucent.wgsl.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import { copiesWgsl, copyReaderWgsl, headerWord } from './copies.wgsl.js';

/** What a batch's draws read. Its buffer goes on with a row and a header for each of its sets. */
export const REPEATS = struct('Repeats', {
  mesh: 'u32',
  vertices: 'u32',
  /** Copies in an instance; and places for each set, of which the last may be unused. */
  perInstance: 'u32',
  slots: 'u32',
  /** The first set. */
  row: 'u32',
  header: 'u32',
});
export const FIRST_SET = REPEATS.at.row;

/** A batch has one set, with no unused places; sets of one mesh; or sets of small meshes, drawn without an index buffer. */
export type Sharing = 'alone' | 'alike' | 'mixed';

/** Copies that are more translucent are not drawn with the opaque ones. */
export const leastAlpha = (features: number): number => (features & GHOSTED ? 1e-6 : 0.999);

const LONE_SET = 'let row = repeats.row; let header = repeats.header; let nth = place; let unused = false;';
const LISTED_SET = /* wgsl */ `
  let listed = place / repeats.slots;
  let entry = sets[listed + ${FIRST_SET / 2}u];
  let row = entry.x;
  let header = entry.y;
  let nth = place - listed * repeats.slots;
  let unused = nth >= copyWord(${headerWord('count')});`;

/** Gives the `row`, `header` and `nth` copy of a `place`, and whether that is `unused`. */
const setWgsl = (sharing: Sharing): string => (sharing === 'alone' ? LONE_SET : LISTED_SET);

const setBindingsWgsl = (group: number): string => /* wgsl */ `
${REPEATS.wgsl}
@group(${group}) @binding(0) var<uniform> repeats: Repeats;
@group(${group}) @binding(1) var<storage> sets: array<vec2u>;`;

/** A level of detail may lie in another page than the copies, which therefore have a binding of their own. */
const listsBindingWgsl = (group: number): string => /* wgsl */ `
@group(${group}) @binding(2) var<storage> copyLists: array<u32>;
${copyReaderWgsl('copyLists')}`;

const CULLED = /* wgsl */ `
${listsBindingWgsl(2)}
${DRAW.wgsl}
@group(2) @binding(3) var<uniform> kept: Draw;
@group(2) @binding(4) var<storage> visible: array<u32>;`;

const OWN_MESH = 'let mesh = rows[row].data; let corner = meshIndex(mesh, vertex); let past = vertex >= meshIndexCount(mesh);';

/** A draw takes all copies in their own order, stretches of the hierarchy's order, or what a `Culler` has listed. */
export type Listing = 'all' | 'clustered' | 'culled';

/**
 * The mesh's indices are repeated, so that each instance of a draw is many copies.
 * `filtered` leaves out those that are translucent, or mirrored otherwise than `features` says. `half` is as from `showsHalf`,
 * and `turn` as in `Mesh`.
 */
export const copiesSourceWgsl = memoize(
  (features: number, lists: number, sharing: Sharing, listing: Listing, filtered: boolean, half: boolean, turn: string) => {
    const culled = listing === 'culled';
    const draw = culled ? 'kept' : 'repeats';
    return /* wgsl */ `
${setBindingsWgsl(2)}
${culled ? CULLED : copiesWgsl}
${turn}

fn fetch(index: u32, instance: u32) -> Fetched {
  let within = index / ${half ? '12u' : `${draw}.vertices`};
  let rank = instance * ${draw}.perInstance + within;
  let place = ${culled ? 'visible[kept.start + rank]' : 'rank'};
  ${setWgsl(sharing)}
  let copy = copyOf(row, header, ${listing === 'clustered' ? `heap[heap[${headerWord('clusterOrder')}] + nth]` : 'nth'}, ${lists}u);
  let axes = ${turn ? 'turned(copy.axes, copy.origin)' : 'copy.axes'};
  let origin = copy.origin;
  ${half ? boxFacesWgsl(features) : `let vertex = index - within * ${draw}.vertices;`}
  ${sharing === 'mixed' ? OWN_MESH : `let mesh = ${draw}.mesh; let corner = vertex; let past = false;`}
  let surface = meshVertex(mesh, corner, ${features}u, axes, origin, copy.color);
  let leftOut = ${filtered ? `copy.color.a < ${leastAlpha(features)} || (determinant(copy.axes) < 0.0) != ${!!(features & INSIDE_OUT)}` : 'false'};
  return Fetched(select(row, 0u, ${culled ? 'kept.start + rank >= kept.end' : 'unused'} || past || leftOut), surface);
}
`;
  },
);

/** The `wgsl` of a batch's `CullSource`. */
export const copyItemsWgsl = memoize(
  (lists: number, sharing: Sharing, least: number) => /* wgsl */ `
${setBindingsWgsl(1)}
${listsBindingWgsl(1)}
var<private> copyOffset = 0.0;

// A job that does not start at 0 takes its places from a list that follows the sets.
fn nameAt(at: u32) -> u32 { return select(at, sets[at].x, jobs[0].job.start > 0u); }

fn itemAt(at: u32) -> Item {
  let place = nameAt(at);
  ${setWgsl(sharing)}
  let copy = copyOf(row, header, nth, ${lists}u);
  let extent = copyVec3(${headerWord('extent')});
  let box = mat3x3f(copy.axes[0] * extent.x, copy.axes[1] * extent.y, copy.axes[2] * extent.z);
  return Item(select(row, 0u, unused || copy.color.a < ${least}), copy.origin, copy.axes, box);
}
`,
);

/** Its `data` is the end of the set's header, and the first copy to draw. */
export const copiesSilhouette = meshSilhouette(/* wgsl */ `
${copiesWgsl}

fn silhouetteVertex(row: u32, entry: vec2u, index: u32) -> Varyings {
  let header = entry.x;
  let mesh = rows[row].data;
  let corners = meshIndexCount(mesh);
  let copy = copyOf(row, header, entry.y + index / corners, heap[${headerWord('lists')}]);
  let position = meshVertex(mesh, meshIndex(mesh, index % corners), rows[row].extra, copy.axes, copy.origin, copy.color).position;
  return Varyings(toClip(position), position, row);
}`);

export const copiesChunk: ShaderChunk = {
  ...surfaceChunk,
  name: 'copies',
  shared: [...surfaceChunk.shared!, copiesWgsl],
  wgsl: /* wgsl */ `
fn isCopyCut(row: u32, copy: Copy) -> bool {
  let header = rows[row].data;
  let extent = heapVec3(${headerWord('extent')}) * 0.9999;
  for (var corner = 0u; corner < 8u; corner++) {
    let place = select(-extent, extent, (vec3u(1, 2, 4) & vec3u(corner)) != vec3u());
    if (isClipped(row, copy.origin + copy.axes * place)) { return true; }
  }
  return false;
}

fn copiesVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let quads = surfaceQuads(row);
  quadRank = sortedIndex(row, quad / quads) * quads + quad % quads;
  let copy = sortedCopy(row, quad / quads);
  let features = rows[row].extra | select(0u, ${INSIDE_OUT}u, determinant(copy.axes) < 0.0);
  // The row's box is that of all its copies, so it cannot tell which of them show their insides.
  if (has(features, ${CLOSED}u) && quad % quads < quads / 2u && !isCopyCut(row, copy)) { return Varyings(); }
  return surfaceCorner(row, quad % quads, corner, features, copy.axes, copy.origin, copy.color);
}

fn copiesFragment(in: Varyings, counterClockwise: bool) -> vec4f { return shadeCorners(in, counterClockwise); }
`,
};
