// Turns a run of a 3MF mesh's triangles into primitives. They have no normals, and so show the facets that would be printed.
import { cached } from '../../math/arrays.js';
import type { Vec3 } from '../../math/types.js';
import { messageOf } from '../../message.js';
import { WHITE } from '../../values/color.js';
import { List } from '../builder.js';
import { checkCount, MAX_TRIANGLES } from '../limits.js';
import type { ModelTexture, Primitive } from '../types.js';
import type { SourceMesh, SourceObject } from './document.js';
import type { Look, Looks } from './looks.js';
import { type Triangle, visitPaint } from './paint.js';
import type { Textures } from './textures.js';

export interface Shape {
  /** The triangles as they were written, which tell whether it is closed. */
  readonly plain: Primitive;
  readonly surfaces: readonly { primitive: Primitive; map?: ModelTexture }[];
  /** Its one colour, packed; white where its vertices have colours. Missing where the file gives none. */
  readonly color?: number;
  /** Why it lacks its colours. */
  readonly problem?: string;
}

export interface Palette {
  readonly looks: Looks;
  readonly textures: Textures;
  readonly filaments: readonly (number | undefined)[];
  /** For triangles that have no colour of their own. */
  readonly filament?: number;
}

/** Throws if they cannot be drawn. */
function plainTriangles({ positions, indices }: SourceMesh, from: number, to: number): Primitive {
  const [points, corners] = [positions.finish(), indices.finish().subarray(from * 3, to * 3)];
  const count = points.length / 3;
  let [low, high] = [count, 0];
  for (let at = 0; at < corners.length; at++) {
    const vertex = corners[at];
    if (!(vertex < count && vertex >>> 0 === vertex))
      throw new Error(
        `its triangle ${from + Math.floor(at / 3)} has the vertex ${vertex}; expected a whole number below ${count}`,
      );
    if (!Number.isFinite(points[vertex * 3] + points[vertex * 3 + 1] + points[vertex * 3 + 2]))
      throw new Error(`its vertex ${vertex} is not at a finite place`);
    if (vertex < low) low = vertex;
    if (vertex >= high) high = vertex + 1;
  }
  // Bounds come from the vertices, so those that no triangle uses are left out.
  const numbers = new Int32Array(Math.max(high - low, 0)).fill(-1);
  const [used, own] = [new List(Float32Array, numbers.length * 3), new Uint32Array(corners.length)];
  for (let at = 0; at < corners.length; at++) {
    const vertex = corners[at];
    if (numbers[vertex - low] < 0) {
      numbers[vertex - low] = used.length / 3;
      for (let axis = 0; axis < 3; axis++) used.push(points[vertex * 3 + axis]);
    }
    own[at] = numbers[vertex - low];
  }
  return { topology: 'triangles', origin: positions.origin, positions: used.finish(), indices: own };
}

/** Triangles whose corners are their own. */
class Surface {
  readonly #positions = new List(Float32Array);
  readonly #colors = new List(Uint32Array);
  readonly #uvs = new List(Float32Array);

  constructor(readonly map?: ModelTexture) {}

  add(corners: Triangle, looks: readonly Look[]): void {
    for (let corner = 0; corner < 3; corner++) {
      const { color, uv } = looks[corner];
      for (const part of corners[corner]) this.#positions.push(part);
      this.#colors.push(color);
      for (let axis = 0; this.map && axis < 2; axis++) this.#uvs.push(uv?.[axis] ?? 0);
    }
  }

  finish(origin: Vec3): Shape['surfaces'][number] {
    const [positions, colors] = [this.#positions.finish().slice(), new Uint8ClampedArray(this.#colors.finish().slice().buffer)];
    return {
      primitive: { topology: 'triangles', origin, positions, colors, uvs: this.map && this.#uvs.finish() },
      map: this.map,
    };
  }
}

function coloredShape(object: SourceObject, plain: Primitive, from: number, palette: Palette): Shape {
  const { looks, textures, filaments, filament } = palette;
  const { properties, paint } = object.mesh!;
  const { positions, indices, origin } = plain as Required<Primitive>;
  const count = indices.length / 3;
  const own = Number.isNaN(object.pid) ? undefined : looks.of(object.pid, object.pindex);
  const fallback = own ?? { color: filament ?? WHITE };
  const fields = properties.finish();
  const lookAt = (triangle: number, corner: number): Look => {
    const at = (from + triangle) * 4;
    const [pid, first, index] = [fields[at], fields[at + 1], fields[at + 1 + corner]];
    if (!(pid >= 0 || first >= 0)) return fallback;
    return looks.of(pid >= 0 ? pid : object.pid, index >= 0 ? index : first >= 0 ? first : object.pindex || 0);
  };
  const paintOf = (triangle: number): string | undefined => (filaments.length ? paint.get(from + triangle) : undefined);

  const first = lookAt(0, 0);
  const isLikeFirst = ({ color, texture }: Look): boolean => color === first.color && !texture;
  let same = 0;
  while (same < count * 3 && isLikeFirst(lookAt(Math.floor(same / 3), same % 3)) && !paintOf(Math.floor(same / 3))) same++;
  if (same === count * 3)
    return { plain, surfaces: [{ primitive: plain }], color: first === fallback ? own?.color : first.color };

  const surfaces = new Map<ModelTexture | undefined, Surface>();
  const cornerAt = (at: number): Vec3 => [
    positions[indices[at] * 3],
    positions[indices[at] * 3 + 1],
    positions[indices[at] * 3 + 2],
  ];
  let added = 0;
  const add = (corners: Triangle, cornerLooks: readonly Look[]): void => {
    const { texture, under = fallback.color } = cornerLooks[0];
    const map = texture && textures.of(texture, under);
    checkCount(++added, MAX_TRIANGLES, 'painted triangles or more');
    cached(surfaces, map, () => new Surface(map)).add(corners, cornerLooks);
  };
  for (let triangle = 0; triangle < count; triangle++) {
    const corners: Triangle = [cornerAt(triangle * 3), cornerAt(triangle * 3 + 1), cornerAt(triangle * 3 + 2)];
    const cornerLooks = [lookAt(triangle, 0), lookAt(triangle, 1), lookAt(triangle, 2)];
    const code = paintOf(triangle);
    if (!code) add(corners, cornerLooks);
    else
      visitPaint(code, corners, (piece, number) =>
        add(piece, Array(3).fill({ color: filaments[number - 1] ?? cornerLooks[0].color })),
      );
  }
  return { plain, surfaces: [...surfaces.values()].map((surface) => surface.finish(origin)), color: WHITE };
}

/** Throws if the triangles cannot be drawn. With a bad property, they are drawn without any. */
export function shapeOf(object: SourceObject, from: number, to: number, palette: Palette): Shape {
  const plain = plainTriangles(object.mesh!, from, to);
  try {
    return coloredShape(object, plain, from, palette);
  } catch (error) {
    return { plain, surfaces: [{ primitive: plain }], problem: messageOf(error) };
  }
}
