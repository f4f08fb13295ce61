// A mesh as the simplifier is given it: copies, since a worker takes away what it is sent.
import type { Geometry } from '../geometry/geometry.js';
import type { Vec3 } from '../math/types.js';
import type { Slices } from '../slices.js';
import { isHeightField } from '../terrain/height-field.js';
import type { ClusteredMesh } from './clusters.js';
import type { Level } from './level.js';

/** What the simplifier gives back for a `Source`. */
export type Simplified = Level[] | ClusteredMesh;

export interface Source extends Pick<Geometry, 'positions' | 'indices' | 'normals' | 'uvs' | 'uvs2' | 'tangents' | 'colors'> {
  /** From 0 to 1, and -1 where there is none. */
  readonly values?: Float32Array;
  /** If it is a terrain. */
  readonly columns?: number;
  /** It is simplified as scaled by this, which is how it will be seen. */
  readonly stretch: Vec3;
  /** It is to have clusters, and not whole levels. */
  readonly clustered: boolean;
  /** The most indices that its simpler versions may have in all. */
  readonly budget: number;
}

export async function sourceOf(
  geometry: Geometry,
  options: Pick<Source, 'stretch' | 'clustered' | 'budget'>,
  slices: Slices,
): Promise<Source> {
  const source = { ...options, columns: isHeightField(geometry) ? geometry.columns : undefined } as Source;
  for (const name of ['positions', 'indices', 'normals', 'uvs', 'uvs2', 'tangents', 'colors'] as const) {
    const list = geometry[name];
    // A terrain's uvs follow its x and z, however it is simplified.
    if (!list || (name === 'uvs' && isHeightField(geometry))) continue;
    const copy = new (list.constructor as new (length: number) => Float32Array | Uint32Array)(list.length);
    Object.assign(source, { [name]: copy });
    await slices.each(list.length, (from, to) => copy.set(list.subarray(from, to), from));
  }
  const data = geometry.values ?? geometry.contours?.values;
  if (data) {
    const { list, min, max } = data;
    const values = new Float32Array(list.length);
    Object.assign(source, { values });
    await slices.each(list.length, (from, to) => {
      for (let at = from; at < to; at++) {
        const share = (list[at] - min) / (max - min || 1);
        values[at] = share === share ? share : -1;
      }
    });
  }
  return source;
}
