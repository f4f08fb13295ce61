// The units of a LAS file's coordinates, from its GeoTIFF keys or its well-known text (WKT).
import { AXIS_RATIO, EQUATOR_RADIUS, primeVerticalRadius } from '../../geo/ellipsoid.js';
import type { Bounds, Vec3 } from '../../math/types.js';
import { dataViewOf } from '../data-view.js';
import { type LasHeader, textOf } from './header.js';

/** Each is missing where the file does not say. */
export interface CoordinateSystem {
  name?: string;
  epsg?: number;
  wkt?: string;
  /** Its x and y are degrees of longitude and latitude. */
  geographic?: boolean;
  /** In metres. */
  horizontalUnit?: number;
  verticalUnit?: number;
}

const [FOOT, SURVEY_FOOT] = [0.3048, 1200 / 3937];
/** By EPSG code. */
const UNITS: Record<number, number | undefined> = {
  1025: 0.001,
  1033: 0.01,
  9001: 1,
  9002: FOOT,
  9003: SURVEY_FOOT,
  9005: 0.3047972654,
  9036: 1000,
  9096: 0.9144,
};
/** The heights of North America, whose units differ, by EPSG code. */
const VERTICAL_SYSTEMS: Record<number, number | undefined> = { 5702: SURVEY_FOOT, 5703: 1, 6360: SURVEY_FOOT, 8228: FOOT };
const KEY = { model: 1024, geographic: 2048, projected: 3072, unit: 3076, unitSize: 3077, vertical: 4096, verticalUnit: 4099 };
const [GEOGRAPHIC_MODEL, USER_DEFINED, IN_DOUBLES] = [2, 32_767, 34_736];

type Records = Pick<LasHeader, 'records' | 'prefersWkt'>;

const unitOf = (size: unknown): number | undefined => (Number(size) > 1e-9 && Number(size) < 1e9 ? Number(size) : undefined);

function fromGeoKeys({ records }: Records): CoordinateSystem {
  const [directory, doubles] = [34_735, IN_DOUBLES].map((id) =>
    dataViewOf(records.get(`LASF_Projection ${id}`) ?? new Uint8Array()),
  );
  const keys: Record<number, number> = {};
  for (let at = 8; at + 8 <= directory.byteLength; at += 8) {
    const [key, place, , value] = [0, 2, 4, 6].map((field) => directory.getUint16(at + field, true));
    if (!place) keys[key] = value;
    else if (place === IN_DOUBLES && value * 8 + 8 <= doubles.byteLength) keys[key] = doubles.getFloat64(value * 8, true);
  }
  const epsg = keys[KEY.projected] ?? keys[KEY.geographic];
  return {
    epsg: epsg && epsg !== USER_DEFINED ? epsg : undefined,
    geographic: KEY.model in keys ? keys[KEY.model] === GEOGRAPHIC_MODEL && !keys[KEY.projected] : undefined,
    horizontalUnit: UNITS[keys[KEY.unit]] ?? unitOf(keys[KEY.unitSize]),
    verticalUnit: UNITS[keys[KEY.verticalUnit]] ?? VERTICAL_SYSTEMS[keys[KEY.vertical]],
  };
}

interface WktNode {
  readonly keyword: string;
  readonly values: string[];
  readonly children: WktNode[];
}

/** Every node, in the order written. */
function parseWkt(text: string): WktNode[] {
  const [all, open]: WktNode[][] = [[], []];
  for (const [token, quoted, word, opens] of text.matchAll(/"((?:[^"]|"")*)"|([\w.+-]+)(\s*[[(])?|[\])]/g)) {
    if (opens) {
      const node = { keyword: word.toUpperCase(), values: [], children: [] };
      open.at(-1)?.children.push(node);
      open.push(node);
      all.push(node);
    } else if (token === ']' || token === ')') open.pop();
    else open.at(-1)?.values.push(quoted ?? word);
  }
  return all;
}

/** A system's own unit is its child, or in WKT 2 that of an axis. Units that lie deeper are of its datum and its parameters. */
function unitOfSystem(system?: WktNode): number | undefined {
  const fields = system?.children.flatMap((child) => (child.keyword === 'AXIS' ? child.children : child));
  return unitOf(fields?.findLast(({ keyword }) => keyword === 'UNIT' || keyword === 'LENGTHUNIT')?.values[1]);
}

function fromWkt({ records }: Records): CoordinateSystem {
  const wkt = textOf(records.get('LASF_Projection 2112') ?? records.get('liblas 2112') ?? new Uint8Array());
  const nodes = parseWkt(wkt);
  const level = nodes.find(({ keyword }) => /^(PROJ|GEO[GCD]|ENG|LOCAL_)[A-Z]*CR?S$/.test(keyword));
  const isEllipsoidal = level?.children.some(({ keyword, values }) => keyword === 'CS' && /ellipsoidal/i.test(values[0]));
  const geographic = level && (level.keyword.startsWith('GEOG') || isEllipsoidal);
  const authority = level?.children.find(({ keyword, values }) => /^(AUTHORITY|ID)$/.test(keyword) && values[0] === 'EPSG');
  return {
    name: nodes[0]?.values[0],
    epsg: Number(authority?.values[1]) || undefined,
    wkt: wkt || undefined,
    geographic,
    horizontalUnit: geographic ? undefined : unitOfSystem(level),
    verticalUnit: unitOfSystem(nodes.find(({ keyword }) => /^VERT[A-Z_]*CR?S$/.test(keyword))),
  };
}

/** A file may have both kinds of record. The one that its header names comes first, and the other fills its gaps. */
export function coordinateSystemOf(header: Records): CoordinateSystem {
  const fields = [fromWkt(header), fromGeoKeys(header)].map((system) => Object.entries(system));
  return Object.fromEntries((header.prefersWkt ? fields.reverse() : fields).flat().filter(([, value]) => value !== undefined));
}

/** The metres in one unit of the file's x, y and z. Degrees are as long as at its middle, which is true enough for a site. */
export function metresPerUnit({ geographic, horizontalUnit, verticalUnit }: CoordinateSystem, { min, max }: Bounds): Vec3 {
  const isDegrees = geographic && [min, max].every(([x, y]) => Math.abs(x) <= 360 && Math.abs(y) <= 90);
  const level = horizontalUnit ?? 1;
  if (!isDegrees) return [level, level, verticalUnit ?? level];
  const latitude = ((min[1] + max[1]) / 360) * Math.PI;
  const radius = primeVerticalRadius(Math.sin(latitude));
  const degree = (radius * Math.PI) / 180;
  return [degree * Math.cos(latitude), degree * ((radius * AXIS_RATIO) / EQUATOR_RADIUS) ** 2, verticalUnit ?? 1];
}
