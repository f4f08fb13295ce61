// Makes a geometry of the lists that a page's own shape gives.
import type { Geometry } from '../../src/geometry/geometry.js';
import { meshGeometry, type MeshLists } from '../../src/geometry/mesh.js';
import { messageOf } from '../../src/message.js';
import { dataList } from '../../src/values/data-lists.js';
import { type Kind, numberList } from '../../src/values/kinds.js';
import { quote, reportError } from './announce.js';
import { colorList } from './color-lists.js';
import { resolveColors } from './colors.js';
import { GEOMETRY } from './dirty.js';
import type { LeaseHolder } from './leases.js';

type Numbers = string | ArrayLike<number> | ArrayLike<ArrayLike<number>>;

/** Each is written as for the `<d3-mesh>` attribute of that name. */
export interface MeshFields {
  positions: Numbers;
  indices?: Numbers | null;
  normals?: Numbers | null;
  uvs?: Numbers | null;
  colors?: Numbers | string[] | null;
  values?: string | ArrayLike<number | null> | null;
}

/** As many as fit one GPU buffer with every list given. */
const MAX_VERTICES = 3_000_000;
const MAX_TRIANGLES = 4_000_000;

export const MESH_KINDS = {
  positions: dataList(3, 'points', MAX_VERTICES),
  indices: numberList(3, 'triangles', MAX_TRIANGLES),
  normals: numberList(3, 'normals', MAX_VERTICES),
  uvs: numberList(2, 'pairs', MAX_VERTICES),
  colors: colorList,
  values: dataList(1, 'values', MAX_VERTICES),
};

/** Shapes that return the same object in one task share one geometry. */
const builtThisTask = new Map<MeshFields, Geometry>();

/** Reads a value that a page's code gave. `subject` starts the error, as in "geometry() gave positions". */
export function readField<T>(kind: Kind<T>, value: unknown, subject: string): T {
  try {
    const read = kind.read(value);
    if (read) return read;
    throw new Error(`expected ${kind.expected}`);
  } catch (error) {
    throw new Error(`${subject}=${quote(value)}: ${messageOf(error)}`, { cause: error });
  }
}

export function readMeshFields(fields: MeshFields, subject: string): Record<string, unknown> {
  const lists: Record<string, unknown> = {};
  for (const [name, kind] of Object.entries(MESH_KINDS)) {
    const value = fields[name as keyof MeshFields];
    if (value != null || name === 'positions') lists[name] = readField<unknown>(kind, value, `${subject} ${name}`);
  }
  return lists;
}

function build(shape: LeaseHolder, fields: MeshFields): Geometry {
  const lists = readMeshFields(fields, 'geometry() gave');
  if (Array.isArray(lists.colors)) lists.colors = resolveColors(shape, 'geometry', lists.colors, GEOMETRY);
  const geometry = meshGeometry(lists as unknown as MeshLists, (problem) => reportError(shape, problem));
  // Each shape must follow live colours for itself.
  if (!shape.leases?.geometry && builtThisTask.set(fields, geometry).size === 1) queueMicrotask(() => builtThisTask.clear());
  return geometry;
}

export const meshOfFields = (shape: LeaseHolder, fields: MeshFields): Geometry =>
  builtThisTask.get(fields) ?? build(shape, fields);

export const forgetMeshes = (): void => builtThisTask.clear();
