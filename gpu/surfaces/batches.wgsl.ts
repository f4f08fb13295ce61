// How a batch is described to the GPU, and how its draw finds vertices.
import { BOX_FACES } from '../../src/geometry/geometry.js';
import { memoize } from '../memoize.js';
import { struct } from '../struct.js';
import { INSIDE_OUT } from './surface.wgsl.js';

/** Culling tests members this many at a time, one bit of a mask each. */
export const MASK_BITS = 32;

/** The most levels of detail that a batch has, its full mesh included. */
export const MAX_LEVELS = 7;

/** Culling writes it again for each view. */
export const DRAW = struct('Draw', {
  /** Arguments for an indirect draw. */
  whole: 'vec4u',
  wholeFirstInstance: 'u32',
  /** Arguments again, for the half of each box that faces the eye. */
  facing: 'vec4u',
  facingFirstInstance: 'u32',
  end: 'u32',
  perInstance: 'u32',
  start: 'u32',
  /** Corners and vertices for each row drawn. */
  corners: 'u32',
  vertices: 'u32',
  copies: 'u32',
  /** The first row, and its mesh. */
  row: 'u32',
  mesh: 'u32',
});

/** The alignment of a dynamic offset. */
export const BATCH_WORDS = 64;
export const BATCH_BYTES = BATCH_WORDS * 4;

/** A copy of its first row spares a lone mesh the lookups for each vertex. Needs `commonWgsl`. */
export const batchWgsl = /* wgsl */ `
${DRAW.wgsl}
struct Batch { draw: Draw, @size(${(BATCH_WORDS - DRAW.words) * 4}) first: Row }
`;

/** How a draw finds its vertices. */
export type Fetch = 'repeated' | 'mixed' | 'facing' | 'lone';

/**
 * Gives a box's `vertex` from `index`, `axes` and `origin`. Of two opposite faces, only the one on the eye's side can show.
 * A box's indices are a run of quads, so they serve for this too.
 */
export const boxFacesWgsl = (features: number): string => /* wgsl */ `
    let sides = towardEye(origin) * cofactors(axes) * ${features & INSIDE_OUT ? -1 : 1}.0;
    let faces = select(vec3u(${BOX_FACES.down}), vec3u(${BOX_FACES.up}), sides > vec3f());
    let vertex = faces[index / 4u % 3u] * 4u + index % 4u;`;

const FETCHES: Record<Fetch, (features: number, turn: string) => string> = {
  repeated: (features, turn) => /* wgsl */ `
    let copy = index / batch.draw.vertices;
    let row = rowAt(copy, instance);
    let vertex = index - copy * batch.draw.vertices;
    let origin = rowOrigin(row);
    let axes = ${turn ? 'turned(rowAxes(row), origin)' : 'rowAxes(row)'};
    return Fetched(row, meshVertex(batch.draw.mesh, vertex, ${features}u, axes, origin, rowColor(row)));`,

  mixed: (features) => /* wgsl */ `
    let copy = index / batch.draw.vertices;
    let corner = index - copy * batch.draw.vertices;
    let row = rowAt(copy, instance);
    let mesh = rows[row].data;
    let found = select(vec2u(0u), vec2u(row, meshIndex(mesh, corner)), corner < meshIndexCount(mesh));
    return Fetched(found.x, rowVertex(found.x, found.y, ${features}u));`,

  facing: (features) => /* wgsl */ `
    let row = rowAt(index / 12u, instance);
    let axes = rowAxes(row);
    let origin = rowOrigin(row);
    ${boxFacesWgsl(features)}
    return Fetched(row, meshVertex(batch.draw.mesh, vertex, ${features}u, axes, origin, rowColor(row)));`,

  lone: (features) => /* wgsl */ `
    let axes = mat3x3f(batch.first.axisX, batch.first.axisY, batch.first.axisZ);
    let origin = fromEye(batch.first.cell, batch.first.offset);
    let surface = meshVertex(batch.draw.mesh, index, ${features}u, axes, origin, unpack4x8unorm(batch.first.color));
    return Fetched(batch.draw.row, surface);`,
};

/** The `source` of a batch's pipeline. `turn` is as in `Mesh`. */
export const batchSourceWgsl = memoize(
  (fetch: Fetch, features: number, turn: string) => /* wgsl */ `
${turn}
${batchWgsl}
@group(2) @binding(0) var<uniform> batch: Batch;
@group(2) @binding(1) var<uniform> kept: Draw;
@group(2) @binding(2) var<storage> visible: array<u32>;

fn rowAt(copy: u32, instance: u32) -> u32 {
  let place = kept.start + instance * kept.perInstance + copy;
  return select(0u, visible[place], place < kept.end);
}

fn fetch(index: u32, instance: u32) -> Fetched { ${FETCHES[fetch](features, turn)} }
`,
);
