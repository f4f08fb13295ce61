import type { Geometry } from '../src/geometry/geometry.js';
import { meshGeometry } from '../src/geometry/mesh.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorsOf } from './core/color-lists.js';
import { GEOMETRY } from './core/dirty.js';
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
};

/** Triangles given as lists. */
export class D3Mesh extends withAttributes(D3Shape, attributes) {
  override geometry(): Geometry | null {
    const { positions, indices, normals, uvs } = this.parsed;
    const lists = positions && { positions, indices, normals, uvs, colors: colorsOf(this, 'colors') };
    return lists && meshGeometry(lists, (problem) => reportError(this, problem));
  }
}

define('d3-mesh', D3Mesh);
