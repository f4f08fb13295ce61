// Checks a glTF's JSON against the limits and against itself, before anything that it declares is allocated.
import type { GLTF } from '@gltf-transform/core';
import { formatCount } from '../../values/kinds.js';
import { checkBytes, checkCount, MAX_BYTES, MAX_DEPTH, MAX_NODES, MAX_POINTS, MAX_TRIANGLES } from '../limits.js';
import { ignoredExtensions } from './extensions.js';

export type Numbers = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array;

export const DRACO = 'KHR_draco_mesh_compression';
export const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };
/** By component type. */
export const ARRAY_TYPES: Record<number, { new (length: number): Numbers; BYTES_PER_ELEMENT: number }> = {
  5120: Int8Array,
  5121: Uint8Array,
  5122: Int16Array,
  5123: Uint16Array,
  5125: Uint32Array,
  5126: Float32Array,
};
const TRANSFORM_SIZES = { translation: 3, rotation: 4, scale: 3, matrix: 16 };
/** Twenty million triangles with normals and texture coordinates unpack to about 600 MB. */
const MAX_UNPACKED = 2 * MAX_BYTES;

export interface MeshoptView {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
  byteStride: number;
  count: number;
  mode: string;
  filter?: string;
}

export const meshoptOf = ({ extensions }: GLTF.IBufferView): MeshoptView | undefined =>
  (extensions?.EXT_meshopt_compression ?? extensions?.KHR_meshopt_compression) as MeshoptView | undefined;

/** The accessors of a node's instances, by name. */
export const instancingOf = ({ extensions }: GLTF.INode): Record<string, number> =>
  (extensions?.EXT_mesh_gpu_instancing as { attributes?: Record<string, number> } | undefined)?.attributes ?? {};

export function item<T>(list: T[] | undefined, index: number | undefined, what: string): T {
  const found = Number.isInteger(index) && list?.[index!];
  if (!found) throw new Error(`it refers to ${what} ${index}, which it does not hold`);
  return found;
}

export const primitivesOf = (json: GLTF.IGLTF): GLTF.IMeshPrimitive[] =>
  (json.meshes ?? []).flatMap((mesh) => mesh.primitives ?? []);

function checkWhole(what: string, ...values: unknown[]): void {
  if (!values.every((value) => Number.isSafeInteger(value) && (value as number) >= 0))
    throw new Error(`${what} has an invalid size`);
}

/** Returns the extensions that are left out. */
export function checkGltf(json: GLTF.IGLTF, report: (problem: string) => void): string[] {
  const version = json?.asset?.version;
  if ('geometricError' in Object(json)) throw new Error('it is a tileset, which <d3-tiles> shows');
  if (!version) throw new Error('it is JSON, but not glTF: it has no asset.version');
  if (!/^2(\.|$)/.test(version)) throw new Error(`it is glTF ${version}; only glTF 2 is read`);
  const ignored = ignoredExtensions(json, report);
  checkNodes(json);
  checkAccessors(json);
  return ignored;
}

function checkNodes(json: GLTF.IGLTF): void {
  const { nodes = [], accessors } = json;
  checkCount(nodes.length, MAX_NODES, 'nodes');
  const parents = new Map<number, number>();
  const countOf = (index?: number): number => (index === undefined ? 0 : item(accessors, index, 'accessor').count);
  const meshes = (json.meshes ?? []).map(({ primitives = [] }) => {
    const size = { triangles: 0, points: 0, pieces: primitives.length };
    for (const { mode = 4, indices, attributes } of primitives) {
      const count = countOf(indices ?? attributes?.POSITION);
      if (mode < 4) size.points += count;
      else size.triangles += mode === 4 ? Math.floor(count / 3) : Math.max(0, count - 2);
    }
    return size;
  });
  let [triangles, points, pieces] = [0, 0, 0];
  nodes.forEach((node, index) => {
    for (const child of node.children ?? []) {
      item(nodes, child, 'node');
      if (parents.has(child)) throw new Error(`node ${child} has two parents`);
      parents.set(child, index);
    }
    for (const [field, length] of Object.entries(TRANSFORM_SIZES)) {
      const value = node[field as keyof typeof TRANSFORM_SIZES];
      if (value && !(value.length === length && value.every(Number.isFinite)))
        throw new Error(`node ${index} has an invalid ${field}`);
    }
    if (node.skin !== undefined) for (const joint of item(json.skins, node.skin, 'skin').joints) item(nodes, joint, 'node');
    if (node.mesh === undefined) return;
    const mesh = item(meshes, node.mesh, 'mesh');
    const copies = Math.max(1, ...Object.values(instancingOf(node)).map(countOf));
    triangles += mesh.triangles * copies;
    points += mesh.points * copies;
    pieces += mesh.pieces * copies;
  });
  checkCount(triangles, MAX_TRIANGLES, 'triangles');
  checkCount(points, MAX_POINTS, 'points');
  checkCount(pieces, MAX_NODES, 'meshes, counting each instance');
  for (const start of parents.keys()) {
    for (let node = start, depth = 1; parents.has(node); node = parents.get(node)!) {
      if (++depth > MAX_DEPTH) throw new Error(`its nodes form a loop, or nest deeper than the limit of ${MAX_DEPTH}`);
    }
  }
}

function checkAccessors(json: GLTF.IGLTF): void {
  const { accessors = [], bufferViews = [] } = json;
  let inflated = 0;
  bufferViews.forEach((view, index) => {
    checkWhole(`buffer view ${index}`, view.byteLength, view.byteOffset ?? 0, view.byteStride ?? 0);
    const packed = meshoptOf(view);
    if (!packed) return;
    checkWhole(`buffer view ${index}`, packed.count, packed.byteStride, packed.byteLength, packed.byteOffset ?? 0);
    // At best the codec stores 4 bytes in a 64th of a byte, or less than a thousandth with its newest header.
    if (packed.count * packed.byteStride > 2048 * packed.byteLength || view.byteLength > packed.count * packed.byteStride) {
      throw new Error(`buffer view ${index} declares more data than it can hold`);
    }
    inflated += packed.count * packed.byteStride;
  });

  const withDraco = primitivesOf(json).filter(({ extensions }) => extensions?.[DRACO]);
  const compressed = new Set(withDraco.flatMap(({ indices, attributes }) => [indices, ...Object.values(attributes)]));
  let [unpacked, longestStored, longestBlank] = [0, 65_536, 0];
  accessors.forEach(({ count, type, componentType, bufferView, byteOffset = 0, sparse }, index) => {
    const size = COMPONENTS[type] * ARRAY_TYPES[componentType]?.BYTES_PER_ELEMENT;
    checkWhole(`accessor ${index}`, count, size, byteOffset, sparse?.count ?? 0);
    const fits = (viewIndex: number, offset: number, length: number, each: number): void => {
      const { byteLength, byteStride } = item(bufferViews, viewIndex, 'buffer view');
      if (!(offset + (length - 1) * (byteStride || each) + each <= byteLength) || (byteStride || each) < each) {
        throw new Error(`accessor ${index} declares ${formatCount(length)} items, more than its buffer view holds`);
      }
    };
    if (bufferView !== undefined) fits(bufferView, byteOffset, count, size);
    if (sparse) {
      const { indices } = sparse;
      fits(indices.bufferView, indices.byteOffset ?? 0, sparse.count, ARRAY_TYPES[indices.componentType].BYTES_PER_ELEMENT);
      fits(sparse.values.bufferView, sparse.values.byteOffset ?? 0, sparse.count, size);
    }
    if (bufferView !== undefined || compressed.has(index)) longestStored = Math.max(longestStored, count);
    else longestBlank = Math.max(longestBlank, count);
    unpacked += count * COMPONENTS[type] * 4;
  });
  // An accessor of zeros stands beside a stored one, as a morph target does.
  if (longestBlank > longestStored) throw new Error(`an accessor declares ${formatCount(longestBlank)} items and stores none`);
  checkBytes(Math.max(inflated, unpacked), 'unpacked, it is', MAX_UNPACKED);
}
