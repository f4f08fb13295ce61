// The section of one solid: the faces that close it, and the lines round them.
import { meshOf, type Shape } from '../instances/repeated.js';
import { AFFINE, determinant } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { BOX, clearBox, growBox, volumeOf } from '../math/boxes.js';
import { isCapped } from '../picking/triangles.js';
import { measureBox } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { MAX_LEAK } from './enclosure.js';
import { mendChains } from './mend.js';
import { diagonalOf, type Solid } from './merge.js';
import { addCorners, addOutline } from './outline.js';
import { type CutPlane, sideOfBox } from './planes.js';
import { fillOf, type Region, regionsOf } from './regions.js';
import { type Chain, sliceMesh } from './slice.js';

/** One island of a solid in one plane. Other planes may cut some of it away. */
export interface Cap extends Region {
  readonly plane: CutPlane;
  /** The piece that gives it its look, and which copy of that. */
  readonly row: number;
  readonly index: number | undefined;
  /** Of caps that overlap, that of the least volume shows. */
  readonly volume: number;
  readonly fill: ReturnType<typeof fillOf>;
}

export interface Section {
  readonly caps: Cap[];
  /** By row: two world points for each line. */
  readonly outlines: Map<number, number[]>;
}

/** Steps of work are this many copies long. */
const STEP = 64;

const [outer, matrix] = [new Float64Array(AFFINE), new Float64Array(AFFINE)];
const [box, ownBox] = [new Float64Array(BOX), new Float64Array(BOX)];

/** Valid until the next call. */
function matrixOf(store: Store, row: number, index: number | undefined): Float64Array {
  const shape = store.content[row] as Shape;
  return 'one' in shape ? shape.place(index!, store.contentMatrix(row, outer)) : store.contentMatrix(row, matrix);
}

/** Whether any plane passes through a box, and none cuts all of it away. */
export function isCrossed(planes: readonly CutPlane[], boxes: Float64Array, index = 0): boolean {
  let most = -1;
  for (const plane of planes) most = Math.max(most, sideOfBox(plane, boxes, index));
  return most === 0;
}

function addCopy(section: Section, store: Store, solid: Solid, planes: readonly CutPlane[], index?: number): void {
  const { rows } = solid;
  const meshAt = (row: number) => meshOf(store.content[row] as Shape);
  clearBox(box);
  for (const row of rows) {
    if (index !== undefined) measureBox(ownBox, 0, matrixOf(store, row, index), meshAt(row).bounds!);
    growBox(box, index === undefined ? store.boxes : ownBox, index === undefined ? row * BOX : 0);
  }
  if (!isCrossed(planes, box)) return;
  const size = diagonalOf(box);
  const isSheet = solid.leak > MAX_LEAK;
  const outlineOf = (row: number) => (store.style[row].edges ? cached(section.outlines, row, () => []) : undefined);

  for (const plane of planes) {
    if (sideOfBox(plane, box)) continue;
    const sliced: Chain[] = [];
    for (const row of rows)
      if (!sideOfBox(plane, store.boxes, row)) sliceMesh(sliced, meshAt(row), matrixOf(store, row, index), plane, row);
    const chains = isSheet ? sliced : mendChains(sliced, size);
    const others = planes.filter((other) => other !== plane);
    for (const chain of chains) {
      const lines = outlineOf(chain.row);
      if (lines) addOutline(lines, chain, plane, others);
    }
    if (isSheet) continue;
    for (const region of regionsOf(chains, size, solid.flipped, store.style[rows[0]].doubleSided)) {
      const { row } = region.rings[0];
      if (!isCapped(meshAt(row), store, row) || !isOpaqueCopy(store.content[row] as Shape, index)) continue;
      const lines = outlineOf(row);
      if (lines) addCorners(lines, region, plane, planes);
      const volume =
        rows.length > 1 ? region.area ** 1.5 : volumeOf(meshAt(row).bounds) * Math.abs(determinant(matrixOf(store, row, index)));
      section.caps.push({ rings: region.rings, area: region.area, plane, row, index, volume, fill: fillOf(region) });
    }
  }
}

const isOpaqueCopy = (shape: Shape, index?: number): boolean =>
  !('one' in shape) || !!shape.copies.values || (shape.copies.colors?.[index!] ?? ~0) >>> 24 === 255;

/** Adds to `section` in steps. `planes` are all that cut the solid. */
export function* cutSolid(section: Section, store: Store, solid: Solid, planes: readonly CutPlane[]): Generator<void> {
  const shape = store.content[solid.rows[0]] as Shape;
  if (!('one' in shape)) return addCopy(section, store, solid, planes);
  const { count, positions } = shape.copies;
  for (let index = 0; index < count; index++) {
    if (!Number.isNaN(positions[index * 3])) addCopy(section, store, solid, planes, index);
    if (index % STEP === STEP - 1) yield;
  }
}
