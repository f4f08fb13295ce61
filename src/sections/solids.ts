// Finds which rows make up each solid. A watertight mesh is one alone; others may be completed by their siblings or cousins.
import { isClosed } from '../geometry/closed.js';
import type { Geometry } from '../geometry/geometry.js';
import { plane } from '../geometry/primitives.js';
import { meshOf, type Shape } from '../instances/repeated.js';
import { AFFINE, IDENTITY, invert, multiply } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import type { Store } from '../scene/store.js';
import { boxOfPlaced, type Enclosure, enclosureOf, type Placed } from './enclosure.js';
import { merge, type Solid } from './merge.js';

/** Pieces that leak no more than this together need no others. */
const TIGHT = 0.02;
/** How many times a piece looks for others on its way up the tree: among a mesh's primitives, and among its node's siblings. */
const MAX_MEETINGS = 2;

/** The same for all its poses and values. */
export const restOf = (mesh: Geometry): Geometry => mesh.rest ?? mesh.plain ?? mesh;

const enclosures = new WeakMap<Geometry, Enclosure>();

export function solidOfRow(row: number, mesh: Geometry): Solid {
  if (isClosed(mesh)) return { rows: [row], leak: 0, flipped: false };
  return { rows: [row], ...cached(enclosures, mesh, () => enclosureOf([[mesh, Float64Array.from(IDENTITY)]])) };
}

/** Whether a mesh may be a piece of a larger solid. */
export const isPiece = (mesh: Geometry): boolean => mesh !== plane() && !isClosed(mesh);

/** The solids that met at a row, where their meshes lay in its space, and what came of it. */
interface Meeting {
  readonly given: Solid[];
  readonly matrices: Float64Array[];
  readonly merged: Solid[];
}

export class Assembler {
  /** By row. They spare a search while pieces move together. */
  #meetings = new Map<number, Meeting>();

  constructor(readonly store: Store) {}

  /** `pieces` have one row each. Every one of those rows is in one solid of the result. */
  assemble(pieces: Iterable<Solid>): Solid[] {
    const { parent, style, content } = this.store;
    const [children, own, tops] = [new Map<number, number[]>(), new Map<number, Solid>(), new Set<number>()];
    for (const piece of pieces) {
      let [row] = piece.rows;
      const shape = content[row] as Shape;
      own.set(row, piece);
      // The pieces of a solid share their cuts and their copies.
      const isTop = (): boolean => style[parent[row]]?.clip !== style[row].clip || ('one' in shape && shape.copies.row === row);
      for (let known = children.has(row); !known; row = parent[row]) {
        if (isTop()) tops.add(row);
        if (tops.has(row)) break;
        known = children.has(parent[row]) || own.has(parent[row]);
        cached(children, parent[row], () => []).push(row);
      }
    }
    const [solids, meetings] = [[] as Solid[], new Map<number, Meeting>()];
    const counts = new Map<Solid, number>();
    /** Gives the solids under a row that may yet be completed. */
    const gather = (row: number): Solid[] => {
      const lists = [...(own.has(row) ? [[own.get(row)!]] : []), ...(children.get(row) ?? []).map(gather)];
      const given = lists.flat();
      if (lists.filter(({ length }) => length).length < 2) return given;
      const meeting = this.#meet(row, given);
      meetings.set(row, meeting);
      return meeting.merged.filter((solid) => {
        counts.set(solid, (counts.get(solid) ?? 0) + 1);
        const done = counts.get(solid) === MAX_MEETINGS || (solid.rows.length > 1 && solid.leak <= TIGHT);
        if (done) solids.push(solid);
        return !done;
      });
    };
    const rest = [...tops].flatMap(gather);
    this.#meetings = meetings;
    return solids.concat(rest);
  }

  #meet(row: number, given: Solid[]): Meeting {
    const { store } = this;
    const inverse = new Float64Array(AFFINE);
    if (!invert(inverse, store.world, row * AFFINE)) return { given, matrices: [], merged: given };
    const placeRow = (each: number): Placed => {
      const shape = store.content[each] as Shape;
      const matrix = new Float64Array(AFFINE);
      if ('one' in shape) matrix.set(shape.inner);
      else multiply(matrix, 0, inverse, 0, store.contentMatrix(each, new Float64Array(AFFINE)), 0);
      return [restOf(meshOf(shape)), matrix];
    };
    const placed = given.map(({ rows }) => rows.map(placeRow));
    const matrices = placed.flat().map(([, matrix]) => matrix);
    const last = this.#meetings.get(row);
    if (
      last?.matrices.length === matrices.length &&
      given.every((solid, at) => solid === last.given[at]) &&
      matrices.every((matrix, at) => matrix.every((part, index) => Math.abs(part - last.matrices[at][index]) < 1e-7))
    )
      return last;
    return {
      given,
      matrices,
      merged: merge(given.map((solid, at) => ({ solid, placed: placed[at], box: boxOfPlaced(placed[at]) }))),
    };
  }
}
