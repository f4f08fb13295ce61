import { pooledArray } from '../math/arrays.js';
import { boundsOfPoints, centreOf, reachOfPoints } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import type { Cast, Region } from '../picking/cast.js';
import { geometryTouches, hierarchyOf, raycastGeometry } from '../picking/triangles.js';
import type { Content } from '../scene/content.js';
import type { VertexValues } from './vertex-values.js';

/** With more triangles, building the hierarchy during a pick would be felt. */
export const SLOW_TO_PICK = 50_000;

/** Which of the box primitive's faces look up X, Y and Z, and which look down them. */
export const BOX_FACES = { up: [1, 4, 0], down: [3, 5, 2] };

/** Bands that travel along u, one to each unit of it: how many pass in a second, and how far on they are at time 0. */
export type Flow = readonly [rate: number, phase: number];

export type GeometryData = Pick<Geometry, 'positions'> &
  Partial<Pick<Geometry, 'centre' | 'indices' | 'normals' | 'uvs' | 'uvs2' | 'tangents' | 'colors' | 'common'>>;

export function sequence(length: number): Uint32Array {
  const numbers = pooledArray(Uint32Array, length);
  for (let index = 0; index < length; index++) numbers[index] = index;
  return numbers;
}

/** Triangles that never change, which any number of rows may share. The arrays are kept, not copied or checked. */
export class Geometry implements Content {
  readonly kind: string = 'surface';
  /** Measured from `centre`. */
  readonly positions: Float32Array;
  readonly centre: Vec3;
  /** Triangles, counter-clockwise from the front. Default: each three positions. */
  readonly indices: Uint32Array;
  /** Without them, triangles are shaded flat. */
  readonly normals?: Float32Array;
  /** v runs down the image. */
  readonly uvs?: Float32Array;
  /** For the maps of a model that ask for a second set. */
  readonly uvs2?: Float32Array;
  /** For a model's normal map: x, y, z and handedness for each vertex, as signed bytes. */
  readonly tangents?: Uint32Array;
  /** Packed, one for each vertex; they multiply the row's colour. */
  readonly colors?: Uint32Array;
  /** Many rows will show it, so it is worth a draw of its own. */
  readonly common: boolean;
  readonly bounds: Bounds | null;
  readonly pivot?: Vec3;
  readonly triangles: number;
  readonly translucent: boolean;
  /** It is known that no line of sight meets two of its front faces, or two of its back faces. */
  declare convex?: boolean;
  /** A corner that no crease leads to. */
  declare apex?: Vec3;
  /** It is known that all its triangles but the first so many are parts of curves. */
  declare flatTriangles?: number;
  declare flow?: Flow;
  declare overlay?: boolean;
  /** If this is one pose of a skin or morph: the same triangles at rest. */
  declare readonly rest?: Geometry;
  /** If the GPU deforms it: the mesh to keep in the heap for all its poses. */
  declare readonly body?: Geometry;
  /** All the meshes, this one included, that make up one surface in one space. Where they meet is no border. */
  declare siblings?: readonly Geometry[];
  /** It and the meshes of its node's siblings in the same space, any of which may be faces of one solid. */
  declare cousins?: readonly Geometry[];
  /** These four are set by `withData`. `plain` is the same triangles without the other three. */
  declare readonly values?: VertexValues['values'];
  declare readonly contours?: VertexValues['contours'];
  declare readonly under?: Content['under'];
  declare readonly plain?: Geometry;

  constructor({ positions, centre = [0, 0, 0], indices, normals, uvs, uvs2, tangents, colors, common = false }: GeometryData) {
    this.positions = positions;
    this.centre = centre;
    this.indices = indices ?? sequence(positions.length / 3);
    this.normals = normals;
    this.uvs = uvs;
    this.uvs2 = uvs2;
    this.tangents = tangents;
    this.colors = colors;
    this.common = common;
    this.triangles = this.indices.length / 3;
    this.translucent = colors?.some((color) => color >>> 24 < 255) ?? false;
    const bounds = (this.bounds = this.triangles ? boundsOfPoints(positions) : null) as Record<keyof Bounds, number[]> | null;
    for (let axis = 0; bounds && axis < 3; axis++) {
      bounds.min[axis] += centre[axis];
      bounds.max[axis] += centre[axis];
    }
    this.pivot = this.bounds ? centreOf(this.bounds) : undefined;
  }

  reach(x: number, y: number, z: number): number {
    return reachOfPoints(this.positions, x, y, z) + x * this.centre[0] + y * this.centre[1] + z * this.centre[2];
  }

  raycast(cast: Cast, row: number): void {
    raycastGeometry(this, cast, row);
  }

  touches(region: Region, row: number): boolean {
    return geometryTouches(this, region, row);
  }

  prepare(): void {
    if (this.triangles > SLOW_TO_PICK) void hierarchyOf(this).prepare();
  }
}
