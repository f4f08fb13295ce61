import type { Colormap } from '../data/colormap.js';
import { valueListOf } from '../data/values.js';
import { type Flow, Geometry, type GeometryData } from '../geometry/geometry.js';
import { boundsOfPoints, centreOf } from '../math/boxes.js';
import { ORIGIN } from '../math/vectors.js';
import { packColor, unpackColor } from '../values/color.js';
import { formatCount } from '../values/kinds.js';
import { RingWriter } from './rings.js';
import { routesOf, type TubePath } from './route.js';
import { countRings, sweep } from './sweep.js';

/** A tube has the most sides at which it has no more than so many vertices. The last is what fits one GPU buffer. */
const DETAIL = [
  { sides: 24, vertices: 200_000 },
  { sides: 12, vertices: 2_200_000 },
  { sides: 6, vertices: 2_200_000 },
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
  const ringsWith = (sides: number): number => routes.reduce((sum, route) => sum + countRings(route, sides), 0);
  const sides = DETAIL.find(({ sides, vertices }) => ringsWith(sides) * (sides + 1) <= vertices)?.sides;
  if (!sides) throw new RangeError(`its corners need too many vertices; the limit is ${formatCount(DETAIL[2].vertices)}`);
  const stops = routes.flatMap((route) => route.stops);
  const period = (2 * Math.PI * stops.reduce((sum, stop) => sum + stop.radius, 0)) / stops.length;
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

export function tubeGeometry(shape: TubeShape, { colors, values, flow }: TubeLook): Geometry {
  const paint = values
    ? { values: valueListOf(spread(shape, values, mixNumbers)) }
    : { colors: colors && spread(shape, colors, mixColors) };
  return Object.assign(new Geometry({ ...shape, ...paint }), { flow, flatTriangles: shape.flatTriangles });
}

/** The same for values that have a NaN, where the tube breaks unless its colormap has a colour for that. */
export function brokenTubeGeometry(path: TubePath, whole: TubeShape, look: TubeLook): Geometry {
  const shape = tubeShape({ ...path, values: look.values });
  const forms = [shape ? tubeGeometry(shape, look) : new Geometry({ positions: new Float32Array(0) }), tubeGeometry(whole, look)];
  const under = (colormap: Colormap | null): Geometry => forms[+!!colormap?.showsUnknown];
  for (const form of forms) Object.assign(form, { under });
  return forms[1];
}
