// The town is planned on a square grid, in metres east (u) and north (v). Bending that grid makes it look grown.
const { sin, cos, tanh, exp, hypot, atan2, PI } = Math;

export const ORIGIN = [2, 54.75];
const METRES_PER_DEGREE = [64_390, 111_320];

/** Evenly spaced numbers, with both ends. */
export const steps = (from, to, count) => Array.from({ length: count + 1 }, (_, step) => from + ((to - from) * step) / count);

export function lngLat([u, v]) {
  const estuary = 60 * (1 + tanh((u - 400) / 170)) * tanh(v / 30) * exp(-((v / 900) ** 2));
  const x = u - 26 * sin(v / 170 + 0.6) - 150 * sin(v / 830) * sin(u / 1100 + 2);
  const y = v + 52 * sin(u / 185 + 2.4) * exp(-((v / 700) ** 2)) + 210 * sin(u / 760) * cos(v / 1500) + estuary;
  return [ORIGIN[0] + x / METRES_PER_DEGREE[0], ORIGIN[1] + y / METRES_PER_DEGREE[1]];
}

const MIDDLE = -1500;
const reach = (angle) =>
  2330 - 300 * cos(3 * angle) + 170 * sin(2 * angle) + 110 * sin(7 * angle) * sin(angle) + 22 * sin(23 * angle);

export const coast = steps(0, 2 * PI, 900).map((angle) => [MIDDLE + reach(angle) * cos(angle), reach(angle) * sin(angle)]);

/** About how far a point is from the sea. */
export const inland = ([u, v]) => reach(atan2(v, u - MIDDLE)) - hypot(u - MIDDLE, v);

/** Adds points along each edge, so that it bends with the grid. */
export const bend = (points) =>
  points.flatMap(([u, v], index) => {
    const [nextU, nextV] = points[index + 1] ?? [u, v];
    const count = Math.ceil(hypot(nextU - u, nextV - v) / 12) || 1;
    return Array.from({ length: count }, (_, step) => [u + ((nextU - u) * step) / count, v + ((nextV - v) * step) / count]);
  });

export const box = ([west, south, east, north], inset = 0) => [
  [west + inset, south + inset],
  [east - inset, south + inset],
  [east - inset, north - inset],
  [west + inset, north - inset],
  [west + inset, south + inset],
];

export const circle = ([u, v], radius) =>
  steps(0, 360, 24).map((angle) => [u + radius * cos((angle * PI) / 180), v + radius * sin((angle * PI) / 180)]);
