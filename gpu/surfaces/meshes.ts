// Geometries in the heap.
import { offsetOf } from '../../src/data/values.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { subtract } from '../../src/math/vectors.js';
import type { Sight } from '../../src/occlusion/sight.js';
import { contourWords } from '../colormaps/contours.js';
import type { MeshClusters } from '../detail/mesh-clusters.js';
import type { Frame } from '../frame.js';
import type { Block, Heap, Page } from '../memory/heap.js';
import type { SurfaceVariant } from './opaque.js';
import {
  COLORMAPPED,
  CONTOURED,
  HAS_COLORS,
  HAS_NORMALS,
  HAS_TANGENTS,
  HAS_UVS,
  HAS_UVS2,
  MESH,
  vertexWords,
} from './surface.wgsl.js';

/** One-off meshes up to this size share draws with others of about their size. */
const MAX_MIXED_INDICES = 3 * 1024;
/** Small meshes have their indices repeated up to this many, since GPUs handle many tiny instances badly. */
const REPEATED_INDICES = 3 * 4096;

/** A mesh of so many triangles is worth clusters. */
export const LARGE_MESH = 2 ** 15;

/** Draws one row's triangles by their indices, as this instance. */
export type MeshDraw = (pass: GPURenderPassEncoder, instance: number) => void;

export interface Mesh {
  readonly geometry: Geometry;
  readonly block: Block;
  readonly features: number;
  readonly vertexCount: number;
  readonly indicesAt: number;
  /** Where its indices are, if not with its vertices. */
  readonly indexPage?: Page;
  /** For a mesh that must face the eye: WGSL that defines `turned(axes, origin)`, which gives the axes to draw it by. */
  readonly turn?: (features: number, variant: SurfaceVariant) => string;
  /** How many times its indices are repeated, each time with the next run of vertex numbers. 0 if it shares draws. */
  readonly copies: number;
  /** Once it has them, its triangles are no longer in the geometry's order. */
  clusters?: MeshClusters;
}

/** All of the mesh, or the clusters that the frame needs, less any that a `sight` hides. */
export const planMesh = (frame: Frame, { clusters, block, geometry, indicesAt }: Mesh, row: number, sight?: Sight): MeshDraw =>
  clusters?.plan(frame, row, frame.viewport, sight) ??
  ((pass, instance) => {
    pass.setIndexBuffer(block.page.buffer, 'uint32');
    pass.drawIndexed(geometry.indices.length, 1, indicesAt, 0, instance);
    frame.drawCalls++;
  });

function packOctahedral(x: number, y: number, z: number): number {
  const scale = 1 / (Math.abs(x) + Math.abs(y) + Math.abs(z) || 1);
  const u = z < 0 ? (1 - Math.abs(y * scale)) * (x < 0 ? -1 : 1) : x * scale;
  const v = z < 0 ? (1 - Math.abs(x * scale)) * (y < 0 ? -1 : 1) : y * scale;
  return (Math.round(u * 32767) & 0xffff) | (Math.round(v * 32767) << 16);
}

export function writeVertices({ block, geometry, features }: Mesh, first: number, end: number): void {
  const { positions, normals, uvs, uvs2, tangents, colors, centre } = geometry;
  const { f32, u32 } = block.page;
  const { 0: x, 1: y, 2: z } = subtract(centre, geometry.pivot!);
  const stride = vertexWords(features);
  for (let vertex = first; vertex < end; vertex++) {
    const from = vertex * 3;
    let at = block.address + MESH.words + vertex * stride;
    f32[at++] = positions[from] + x;
    f32[at++] = positions[from + 1] + y;
    f32[at++] = positions[from + 2] + z;
    if (normals) u32[at++] = packOctahedral(normals[from], normals[from + 1], normals[from + 2]);
    if (uvs) {
      f32[at++] = uvs[vertex * 2];
      f32[at++] = uvs[vertex * 2 + 1];
    }
    if (colors) u32[at++] = colors[vertex];
    if (uvs2) {
      f32[at++] = uvs2[vertex * 2];
      f32[at++] = uvs2[vertex * 2 + 1];
    }
    if (tangents) u32[at] = tangents[vertex];
  }
}

const copiesOf = ({ common, indices }: Geometry): number =>
  common ? Math.ceil(REPEATED_INDICES / indices.length) : +(indices.length > MAX_MIXED_INDICES);

export const featuresOf = ({ normals, uvs, uvs2, tangents, colors, values, contours }: Geometry): number =>
  (normals ? HAS_NORMALS : 0) |
  (uvs ? HAS_UVS : 0) |
  (colors ? HAS_COLORS : 0) |
  (uvs2 ? HAS_UVS2 : 0) |
  (tangents ? HAS_TANGENTS : 0) |
  (values ? COLORMAPPED : 0) |
  (contours ? CONTOURED : 0);

/** Takes room for a mesh, and writes all but its vertices and indices. */
export function placeMesh(heap: Pick<Heap, 'allocate'>, geometry: Geometry, copies = copiesOf(geometry)): Mesh {
  const { indices, values, contours } = geometry;
  const features = featuresOf(geometry);
  const vertexCount = geometry.positions.length / 3;
  const data = values ?? contours?.values;
  const levels = contours && contourWords(contours.at, data!.origin);
  const beforeContours = MESH.words + vertexCount * (vertexWords(features) + +!!data);
  const beforeIndices = beforeContours + (levels?.length ?? 0);
  const block = heap.allocate(beforeIndices + indices.length * (copies || 1));
  const mesh = { geometry, block, features, vertexCount, indicesAt: block.address + beforeIndices, copies };
  const { u32, f32 } = block.page;
  f32.set(geometry.pivot ?? [], block.address + MESH.at.pivot);
  u32[block.address + MESH.at.indexCount] = indices.length;
  u32[block.address + MESH.at.indicesAt] = mesh.indicesAt;
  const contoursAt = (u32[block.address + MESH.at.contoursAt] = block.address + beforeContours);
  if (levels) f32.set(levels, contoursAt);
  for (let vertex = 0; data && vertex < vertexCount; vertex++)
    f32[contoursAt - 1 - vertex] = offsetOf(data.list[vertex], data.origin);
  return mesh;
}

export const indexPageOf = ({ indexPage, block }: Mesh): Page => indexPage ?? block.page;

export function writeIndices(mesh: Mesh, indices: Uint32Array): void {
  const { indicesAt, copies, vertexCount } = mesh;
  const { u32 } = indexPageOf(mesh);
  u32.set(indices, indicesAt);
  for (let at = indicesAt + indices.length; at < indicesAt + indices.length * copies; at++) {
    u32[at] = u32[at - indices.length] + vertexCount;
  }
}

export function uploadMesh(heap: Pick<Heap, 'allocate'>, geometry: Geometry, copies = copiesOf(geometry)): Mesh {
  const mesh = placeMesh(heap, geometry, copies);
  writeVertices(mesh, 0, mesh.vertexCount);
  writeIndices(mesh, geometry.indices);
  return mesh;
}
