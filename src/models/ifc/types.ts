// What the IFC reader's worker sends to the page. Places are in the world: metres, with Y up.
import type { Vec3 } from '../../math/types.js';

export interface IfcMesh {
  positions: Float32Array;
  normals?: Float32Array;
  indices: Uint32Array;
  closed: boolean;
}

/** One solid or surface of a product. */
export interface Piece {
  /** Counts through the meshes of all batches. */
  mesh: number;
  matrix: number[];
  color?: string;
}

export interface Product {
  /** The number of its line. */
  line: number;
  /** Its place in the table of properties. */
  record: number;
  parent?: number;
  name?: string;
  id?: string;
  type: string;
  isSpace: boolean;
  origin: Vec3;
  pieces: Piece[];
}

export interface Batch {
  /** Those that no earlier batch had. */
  meshes: IfcMesh[];
  products: Product[];
  problems: string[];
  progress: number;
}

export interface Summary {
  supertypes: Record<string, string[]>;
  ignored: string[];
}

/** JSON records, end to end. */
export interface PropertyTable {
  records: Uint8Array;
  /** For each product, the start and end of its record. */
  index: Uint32Array;
}

/** Batches, and then the summary. */
export type IfcMessage = Batch | Summary;
