// Clipping planes. A row's style holds the nearest cut at or above it, and the style of that cut's parent row holds the next.
import { AFFINE, invert, transformTransposed } from '../math/affine.js';
import type { Vec3, Vec4 } from '../math/types.js';
import { keyword, numberList, type Kind } from '../values/kinds.js';
import type { Store } from './store.js';

export const MAX_PLANES = 6;

const planeList = numberList(4, 'planes', MAX_PLANES);
const noPlanes = keyword('none');
export const clipPlanes: Kind<Float64Array | null> = {
  ...planeList,
  expected: 'planes of four numbers each (nx ny nz d), with normals that are not 0, or none',
  read(value) {
    if (noPlanes.read(value)) return null;
    const list = planeList.read(value);
    return list?.every((x, at) => at % 4 || x || list[at + 1] || list[at + 2]) ? list : undefined;
  },
};

export interface Cut {
  /** The row in whose space the planes lie. */
  readonly row: number;
  /** Four numbers each: what has n·p > d is cut away. */
  readonly planes: Float64Array;
}

export const cutAbove = (store: Store, { row }: Cut): Cut | null => store.style[store.parent[row]]?.clip ?? null;

const inverse = new Float64Array(AFFINE);

/** The same planes in world space, with unit normals and `d` measured from `origin`. */
export function worldPlanes({ world }: Store, { row, planes }: Cut, origin: Vec3): Vec4[] {
  const at = row * AFFINE;
  if (!invert(inverse, world, at)) return [];
  return Array.from({ length: planes.length / 4 }, (_, index) => {
    const [a, b, c, d] = planes.subarray(index * 4);
    const [x, y, z] = transformTransposed(inverse, 0, [a, b, c]);
    const size = Math.hypot(x, y, z);
    const shift = x * (world[at + 9] - origin[0]) + y * (world[at + 10] - origin[1]) + z * (world[at + 11] - origin[2]);
    return [x / size, y / size, z / size, (d + shift) / size];
  });
}

/** Every plane that cuts a row, as from `worldPlanes`. */
export function planesCutting(store: Store, row: number, origin: Vec3): Vec4[] {
  const planes: Vec4[] = [];
  for (let cut = store.style[row].clip; cut; cut = cutAbove(store, cut)) planes.push(...worldPlanes(store, cut, origin));
  return planes;
}

/** Whether a world point of a row is cut away. One that lies in a plane is kept. */
export const isClipped = (store: Store, row: number, point: Vec3): boolean =>
  !!store.style[row].clip && planesCutting(store, row, point).some((plane) => plane[3] < -1e-9 - 1e-14 * Math.hypot(...point));
