import { eitherForm, showsUnknown } from '../data/forms.js';
import { valueListOf } from '../data/values.js';
import { type Flow, Geometry, type GeometryData } from '../geometry/geometry.js';
import { withData } from '../geometry/vertex-values.js';
import { boundsOfPoints, centreOf } from '../math/boxes.js';
import { ORIGIN } from '../math/vectors.js';
import { packColor, unpackColor } from '../values/color.js';
import { formatCount } from '../values/kinds.js';
import { RingWriter } from './rings.js';
import { routesOf, type TubePath } from './route.js';
import { countRings, sweep } from './sweep.js';

/** As many as fit one GPU buffer. */
const MAX_VERTICES = 2_200_000;
/** A tube has the most sides that it is stout and simple enough for. Past 20 radii long, 16 look round while it is seen whole. */
const DETAIL = [
  { sides: 32, radii: 20, vertices: 10_000 },
  { sides: 16, radii: Infinity, vertices: 200_000 },
  { sides: 12, radii: Infinity, vertices: MAX_VERTICES },
  { sides: 6, radii: Infinity, vertices: MAX_VERTICES },
];

/** A tube's triangles, which outlive changes of colour and flow. */
export interface TubeShape extends GeometryData {
  /** The length of one band and its gap, over which u grows by 1: the tube's mean girth. */
  readonly period: number;
  readonly sides: number;
  readonly flatTriangles: number;
  /** As from `RingWriter`. */
  readonly sources: Float32Array;
}

/** Undefined if it has no length or no thickness. */
export function tubeShape(path: TubePath): TubeShape | undefined {
  const bounds = boundsOfPoints(path.points);
  const centre = bounds ? centreOf(bounds) : ORIGIN;
  const routes = routesOf(path, centre);
  if (!routes.length) return;
  const stops = routes.flatMap((route) => route.stops);
  const radius = stops.reduce((sum, stop) => sum + stop.radius, 0) / stops.length;
  const length = stops.reduce((sum, stop) => sum + stop.length, 0);
  const period = 2 * Math.PI * radius;
  const ringsWith = (sides: number): number => routes.reduce((sum, route) => sum + countRings(route, sides), 0);
  const sides = DETAIL.find(
    ({ sides, radii, vertices }) => length <= radii * radius && ringsWith(sides) * (sides + 1) <= vertices,
  )?.sides;
  if (!sides) throw new RangeError(`its corners need too many vertices; the limit is ${formatCount(MAX_VERTICES)}`);
  const ends = routes
    .flatMap(({ stops, closed }) => (closed ? [] : [stops[0], stops.at(-1)!]))
    .filter((end) => end.radius).length;
  const writer = new RingWriter(ringsWith(sides), sides, ends);
  for (const route of routes) sweep(route, period, writer);
  const { positions, normals, uvs, indices, sources } = writer;
  return { positions, centre, normals, uvs, indices, sources, sides, period, flatTriangles: ends * sides };
}

/** Each vertex gets its ring's blend of a list that has an item for each of the path's points. */
function spread<T extends Float64Array | Uint32Array>(
  { sources, sides }: TubeShape,
  list: T,
  mix: (from: number, to: number, share: number) => number,
): T {
  const all = new (list.constructor as new (length: number) => T)((sources.length / 3) * (sides + 1));
  for (let at = 0, vertex = 0; at < sources.length; at += 3) {
    const [from, to, share] = [list[sources[at]], list[sources[at + 1]], sources[at + 2]];
    all.fill(share ? mix(from, to, share) : from, vertex, (vertex += sides + 1));
  }
  return all;
}

const mixNumbers = (from: number, to: number, share: number): number => from + (to - from) * share;

function mixColors(from: number, to: number, share: number): number {
  const end = unpackColor(to);
  const [r, g, b, a] = unpackColor(from).map((part, at) => mixNumbers(part, end[at], share));
  return packColor(r, g, b, a);
}

export interface TubeLook {
  /** One for each of the path's points. `values` are used instead of `colors`. */
  readonly colors?: Uint32Array;
  readonly values?: Float64Array;
  readonly flow?: Flow;
}

function dressed(shape: TubeShape, { colors, values, flow }: TubeLook): Geometry {
  const plain = new Geometry({ ...shape, colors: colors && !values ? spread(shape, colors, mixColors) : undefined });
  Object.assign(plain, { flow, flatTriangles: shape.flatTriangles });
  return values ? withData(plain, { values: valueListOf(spread(shape, values, mixNumbers)) }) : plain;
}

/** It breaks at a value of NaN, unless its colormap has a colour for that. */
export function tubeGeometry(path: TubePath, whole: TubeShape, look: TubeLook): Geometry {
  const { values } = look;
  if (!values?.includes(NaN)) return dressed(whole, look);
  return eitherForm(showsUnknown, (shown, under) => {
    const shape = shown ? whole : tubeShape({ ...path, values });
    const form = shape ? dressed(shape, look) : new Geometry({ positions: new Float32Array(0) });
    return withData(form, { under, values: form.values ?? valueListOf(values) });
  });
}
