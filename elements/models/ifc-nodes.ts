// Puts together the products that the IFC reader's worker sends, as nodes.
import { ORIGIN } from '../../src/math/vectors.js';
import type { Vec3 } from '../../src/math/types.js';
import type { Batch, IfcMesh, Piece, Product } from '../../src/models/ifc/types.js';
import type { Slices } from '../../src/slices.js';
import type { FormatMesh, FormatNode } from './formats.js';

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** A copy of a matrix, whose translation is `place` as measured from `origin`. */
function placed(matrix: readonly number[], place: ArrayLike<number>, origin: Vec3): number[] {
  const copy = matrix.slice();
  for (let axis = 0; axis < 3; axis++) copy[12 + axis] = place[axis] - origin[axis];
  return copy;
}

export class IfcNodes {
  readonly #meshes: (IfcMesh & FormatMesh)[] = [];
  readonly #products: Product[] = [];
  #shown = 0;

  add({ meshes, products }: Batch): void {
    for (const mesh of meshes) this.#meshes.push({ ...mesh, flat: !mesh.normals });
    this.#products.push(...products);
  }

  #nodeOf({ mesh: index, matrix, color }: Piece, origin: Vec3, onRequest = false): FormatNode {
    const mesh = this.#meshes[index];
    return { mesh, color, onRequest, doubleSided: !mesh.closed, matrix: placed(matrix, matrix.slice(12), origin) };
  }

  /** The pieces that have come since the last call, in world coordinates. */
  takePreview(): FormatNode[] {
    const products = this.#products.slice(this.#shown, (this.#shown = this.#products.length));
    return products.flatMap(({ isSpace, pieces }) => (isSpace ? [] : pieces.map((piece) => this.#nodeOf(piece, ORIGIN))));
  }

  /** The whole tree, in the file's order. Each product has the world's axes, so that a page moves any of them in the same way. */
  async takeTree(propertiesOf: (record: number) => Promise<object>, slices: Slices): Promise<FormatNode[]> {
    const products = this.#products.splice(0).sort((a, b) => a.line - b.line);
    const byLine = new Map<number | undefined, { origin: Vec3; children: FormatNode[] }>();
    const top = { origin: ORIGIN, children: [] };
    for (const { line, origin, pieces, isSpace } of products) {
      byLine.set(line, { origin, children: pieces.map((piece) => this.#nodeOf(piece, origin, isSpace)) });
      await slices.yieldIfDue();
    }
    for (const { line, record, parent, name, id, type, origin } of products) {
      const above = byLine.get(parent) ?? top;
      const [matrix, properties] = [placed(IDENTITY, origin, above.origin), propertiesOf.bind(undefined, record)];
      (above.children as FormatNode[]).push({ name, id, type, matrix, properties, children: byLine.get(line)!.children });
      await slices.yieldIfDue();
    }
    return top.children;
  }
}
