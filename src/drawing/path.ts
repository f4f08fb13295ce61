// SVG path data (https://www.w3.org/TR/SVG2/paths.html), with its curves cut into segments.
import { RADIANS } from '../math/affine.js';
import { formatCount } from '../values/kinds.js';
import { addPoint, close, hasLength, MAX_DRAWING_POINTS, type Ring } from './rings.js';

/** What each command takes: x and y, which may be relative; plain numbers; flags. */
const ARGUMENTS = { m: 'xy', l: 'xy', h: 'x', v: 'y', c: 'xyxyxy', s: 'xyxy', q: 'xyxy', t: 'xy', a: 'nnnffxy', z: '' };
const SPACE = /[\s,]*/y;
const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy;
const FLAG = /[01]/y;
/** Segments stray from a curve by at most this part of its size, so that a circle as large as a screen is still round. */
const TOLERANCE = 2e-4;
const ARC_STEP = Math.sqrt(8 * TOLERANCE);

/** Wang's formula gives the count of segments. */
function addCubic(points: number[], [x0, y0, x1, y1, x2, y2, x3, y3]: number[]): void {
  const bend = Math.max(Math.hypot(x0 - 2 * x1 + x2, y0 - 2 * y1 + y2), Math.hypot(x1 - 2 * x2 + x3, y1 - 2 * y2 + y3));
  const size = Math.hypot(x1 - x0, y1 - y0) + Math.hypot(x2 - x1, y2 - y1) + Math.hypot(x3 - x2, y3 - y2);
  const steps = Math.ceil(Math.sqrt((0.75 * bend) / (size * TOLERANCE)));
  for (let step = 1; step < steps && steps < Infinity; step++) {
    const t = step / steps;
    const s = 1 - t;
    const mix = (a: number, b: number, c: number, d: number): number => s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
    addPoint(points, mix(x0, x1, x2, x3), mix(y0, y1, y2, y3));
  }
}

/** Works where the ellipse is a unit circle, with the chord's middle at the origin. */
function addArc(points: number[], x0: number, y0: number, [rx, ry, degrees, large, sweep, x1, y1]: number[]): void {
  const [cos, sin] = [Math.cos(degrees * RADIANS), Math.sin(degrees * RADIANS)];
  let u = (cos * (x0 - x1) + sin * (y0 - y1)) / 2 / (rx = Math.abs(rx));
  let v = (cos * (y0 - y1) - sin * (x0 - x1)) / 2 / (ry = Math.abs(ry));
  const half = Math.hypot(u, v);
  const growth = Math.max(half, 1);
  const aside = (Math.sqrt(Math.max(1 - half * half, 0)) / half) * (large === sweep ? -1 : 1);
  [u, v] = [u / growth, v / growth];
  const [centreU, centreV] = [aside * v, -aside * u];
  const short = 2 * Math.asin(half / growth);
  const turn = large ? 2 * Math.PI - short : short;
  const start = Math.atan2(v - centreV, u - centreU);
  // A radius of 0 makes this NaN, which leaves a straight line, as SVG asks.
  const steps = half && Math.ceil(turn / ARC_STEP);
  for (let step = 1; step < steps; step++) {
    const angle = start + ((sweep ? turn : -turn) * step) / steps;
    const x = (centreU + Math.cos(angle)) * rx * growth,
      y = (centreV + Math.sin(angle)) * ry * growth;
    addPoint(points, cos * x - sin * y + (x0 + x1) / 2, sin * x + cos * y + (y0 + y1) / 2);
  }
}

/** Throws, naming the place, if the text is not path data. */
export function readPath(text: string): Ring[] {
  const rings: Ring[] = [];
  let ring: Ring | undefined;
  let [at, x, y, earlierPoints] = [0, 0, 0, 0];
  // The last curve's family, and its last control point mirrored about its end.
  let [family, mirrored] = ['', [0, 0]];
  let command = '';

  const take = (pattern: RegExp): string => {
    pattern.lastIndex = at;
    return pattern.test(text) ? text.slice(at, (at = pattern.lastIndex)) : '';
  };
  const fail = (expected: string): never => {
    const found = at < text.length ? `"${text.slice(at, at + 12)}"` : 'the end';
    throw new SyntaxError(`expected ${expected} at character ${at + 1}, ${found}`);
  };

  for (take(SPACE); at < text.length; take(SPACE)) {
    const letter = text[at].toLowerCase();
    if (!ring && letter !== 'm') fail('M');
    if (letter in ARGUMENTS) command = text[at++];
    else if (/z/i.test(command) || !/[-+.\d]/.test(letter)) fail('a command');
    const kind = command.toLowerCase() as keyof typeof ARGUMENTS;
    const relative = kind === command;
    const numbers: number[] = [];
    const [fromX, fromY] = [x, y];
    for (const argument of ARGUMENTS[kind]) {
      take(SPACE);
      const start = at;
      let value = parseFloat(take(argument === 'f' ? FLAG : NUMBER));
      if (argument === 'x') x = value += relative ? fromX : 0;
      if (argument === 'y') y = value += relative ? fromY : 0;
      if (!Number.isFinite(value)) {
        at = start;
        fail(argument === 'f' ? '0 or 1' : 'a number');
      }
      numbers.push(value);
    }
    if (!ring || kind === 'm' || ring.closed) {
      earlierPoints += ring ? ring.points.length / 2 - +ring.closed : 0;
      rings.push((ring = { points: kind === 'm' ? [] : [fromX, fromY], closed: false }));
    }
    const { points } = ring;
    const lastFamily = family;
    family = kind === 'c' || kind === 's' ? 'c' : kind === 'q' || kind === 't' ? 'q' : '';
    if (family) {
      if (kind !== family) numbers.unshift(...(family === lastFamily ? mirrored : [fromX, fromY]));
      const [controlX, controlY] = numbers.slice(-4);
      mirrored = [2 * x - controlX, 2 * y - controlY];
      const raised = [fromX, fromY, x, y].map((end, index) => (end + 2 * numbers[index % 2]) / 3);
      addCubic(points, [fromX, fromY, ...(family === 'q' ? [...raised, x, y] : numbers)]);
    }
    if (kind === 'a') addArc(points, fromX, fromY, numbers);
    if (kind === 'z') {
      close(ring);
      [x, y] = points;
    } else addPoint(points, x, y);
    if (kind === 'm') command = relative ? 'l' : 'L';
    if (earlierPoints + points.length / 2 - +ring.closed > MAX_DRAWING_POINTS) {
      throw new RangeError(`the limit is ${formatCount(MAX_DRAWING_POINTS)} points, with curves cut into segments`);
    }
  }
  return rings.filter(hasLength);
}
