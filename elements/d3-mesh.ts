import { contours } from '../src/data/contours.js';
import type { Geometry } from '../src/geometry/geometry.js';
import { evenUnits, meshGeometry, type MeshLists, plainMesh } from '../src/geometry/mesh.js';
import type { Vec3 } from '../src/math/types.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorsOf } from './core/color-lists.js';
import { GEOMETRY, POINT_COLORS } from './core/dirty.js';
import { MESH_KINDS } from './core/mesh-fields.js';
import { D3Shape } from './core/shape.js';

const attributes = {
  positions: { kind: MESH_KINDS.positions, dirties: GEOMETRY, doc: 'x y z for each vertex.' },
  indices: {
    kind: MESH_KINDS.indices,
    dirties: GEOMETRY,
    doc: 'Three vertex numbers for each triangle, counter-clockwise from the front. Default: each three positions.',
  },
  normals: {
    kind: MESH_KINDS.normals,
    dirties: GEOMETRY,
    doc: 'x y z for each vertex. Default: smooth across shared vertices, and flat elsewhere.',
  },
  uvs: { kind: MESH_KINDS.uvs, dirties: GEOMETRY, doc: "u v for each vertex; 0 0 is the map's top left corner." },
  colors: { kind: MESH_KINDS.colors, dirties: GEOMETRY, doc: 'A colour for each vertex, which multiplies `color`.' },
  values: { kind: MESH_KINDS.values, dirties: POINT_COLORS, doc: 'A number for each vertex, which `colormap` colours it by.' },
  contours: {
    kind: contours,
    dirties: POINT_COLORS,
    doc: 'An interval, or levels, at which to draw iso-lines of `values`, or else of y.',
  },
};

/** Triangles given as lists. */
export class D3Mesh extends withAttributes(D3Shape, attributes) {
  /** Its triangles, which outlast changes of its values. */
  #plain?: { lists: MeshLists; geometry: Geometry };
  /** Within axes, what its geometry is measured in. */
  #units?: Vec3;

  /** @internal */
  override get contentSize(): Vec3 {
    const { size } = this.parsed;
    const units = this.#units;
    return units ? [size[0] * units[0], size[1] * units[1], size[2] * units[2]] : size;
  }

  override geometry(): Geometry | null {
    const { positions, indices, normals, uvs, values, contours } = this.parsed;
    if (!positions) return null;
    const report = (problem: string): void => reportError(this, problem);
    if (!this.#plain) this.#units = this.sceneHost?.axesRowOf(this.storeRow) ? evenUnits(positions) : undefined;
    const lists = this.#plain?.lists ?? {
      positions,
      indices,
      normals,
      uvs,
      units: this.#units,
      colors: colorsOf(this, 'colors'),
    };
    const geometry = this.#plain?.geometry ?? plainMesh(lists, report);
    this.#plain = values || contours !== null ? { lists, geometry } : undefined;
    return meshGeometry({ ...lists, values, contours }, report, geometry);
  }

  /** @internal */
  override commit(bits: number): void {
    if (bits & GEOMETRY) this.#plain = undefined;
    super.commit(bits & POINT_COLORS ? bits | GEOMETRY : bits);
  }
}

define('d3-mesh', D3Mesh);
