// WGS 84 from the textbook, apart from the library's own projection. Places are `[lng, lat, height]`, in degrees and metres.
const [A, F] = [6_378_137, 1 / 298.257223563];
const [B, E2] = [A * (1 - F), F * (2 - F)];
const { sin, cos, atan2, hypot, PI } = Math;

export const RADIAN = PI / 180;
export const EQUATOR = 2 * PI * A;
export const wrapped = (lng) => lng - 360 * Math.round(lng / 360);

export function earthCentred([lng, lat, height = 0]) {
  const [λ, φ] = [lng * RADIAN, lat * RADIAN];
  const normal = A / Math.sqrt(1 - E2 * sin(φ) ** 2);
  return [(normal + height) * cos(φ) * cos(λ), (normal + height) * cos(φ) * sin(λ), (normal * (1 - E2) + height) * sin(φ)];
}

export const metresBetween = (a, b) => hypot(...earthCentred(a).map((part, axis) => part - earthCentred(b)[axis]));

/** A tile's `transform`: east, north and up at a place. */
export function frameAt(place) {
  const [λ, φ] = [place[0] * RADIAN, place[1] * RADIAN];
  const east = [-sin(λ), cos(λ), 0];
  const north = [-sin(φ) * cos(λ), -sin(φ) * sin(λ), cos(φ)];
  const up = [cos(φ) * cos(λ), cos(φ) * sin(λ), sin(φ)];
  return [...east, 0, ...north, 0, ...up, 0, ...earthCentred(place), 1];
}

/** East, up and south of `origin`, in straight lines. At 5 km, x and z are within a millimetre of the way over the ground. */
export function seenFrom(origin, place) {
  const frame = frameAt(origin);
  const way = earthCentred(place).map((part, axis) => part - frame[12 + axis]);
  const along = (column) => way.reduce((sum, part, axis) => sum + part * frame[column * 4 + axis], 0);
  return [along(0), along(2), -along(1)];
}

/** Where a geodesic ends, by Vincenty's direct formula. */
export function travel([lng, lat], bearing, metres) {
  const [α, u] = [bearing * RADIAN, atan2((1 - F) * sin(lat * RADIAN), cos(lat * RADIAN))];
  const [σ1, sinα] = [atan2(sin(u), cos(u) * cos(α)), cos(u) * sin(α)];
  const cos2α = 1 - sinα ** 2;
  const k = (cos2α * (A * A - B * B)) / (B * B);
  const a = 1 + (k / 16384) * (4096 + k * (-768 + k * (320 - 175 * k)));
  const b = (k / 1024) * (256 + k * (-128 + k * (74 - 47 * k)));
  let [σ, m] = [metres / (B * a), 0];
  for (let round = 0; round < 8; round++) {
    m = cos(2 * σ1 + σ);
    const terms = cos(σ) * (2 * m * m - 1) - (b / 6) * m * (4 * sin(σ) ** 2 - 3) * (4 * m * m - 3);
    σ = metres / (B * a) + b * sin(σ) * (m + (b / 4) * terms);
  }
  const across = hypot(sinα, sin(u) * sin(σ) - cos(u) * cos(σ) * cos(α));
  const φ = atan2(sin(u) * cos(σ) + cos(u) * sin(σ) * cos(α), (1 - F) * across);
  const λ = atan2(sin(σ) * sin(α), cos(u) * cos(σ) - sin(u) * sin(σ) * cos(α));
  const c = (F / 16) * cos2α * (4 + F * (4 - 3 * cos2α));
  const east = λ - (1 - c) * F * sinα * (σ + c * sin(σ) * (m + c * cos(σ) * (2 * m * m - 1)));
  return [wrapped(lng + east / RADIAN), φ / RADIAN];
}

/** Web Mercator, from 0 to 1 eastward and southward. */
export const toMercator = ([lng, lat]) => [lng / 360 + 0.5, 0.5 - Math.asinh(Math.tan(lat * RADIAN)) / (2 * PI)];
export const fromMercator = ([u, v]) => [(u - 0.5) * 360, Math.atan(Math.sinh((0.5 - v) * 2 * PI)) / RADIAN];
