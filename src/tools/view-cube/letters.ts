// The capitals that name a cube's faces, as strokes. Unlike a font's glyphs, strokes stay sharp on a face that is seen at a slant.
import type { Vec2 } from '../../math/types.js';

const CURVE_STEPS = 4;
const GAP = 2.3;
const LETTER_HEIGHT = 8;

/** Strokes split by commas. Each point is two digits, x and y, with y up; one in brackets is the control point of a curve. */
const LETTERS: Record<string, string> = {
  A: '00 38 60, 12 52',
  B: '04 34 (54) 52 (50) 30 00 08 38 (58) 56 (54) 34',
  C: '67 (58) 38 (08) 04 (00) 30 (50) 61',
  E: '58 08 00 50, 04 44',
  F: '58 08 00, 04 44',
  G: '67 (58) 38 (08) 04 (00) 30 (50) 61 64 44',
  H: '00 08, 50 58, 04 54',
  I: '00 08',
  K: '00 08, 58 03, 25 50',
  L: '08 00 40',
  M: '00 08 32 68 60',
  N: '00 08 50 58',
  O: '38 (08) 04 (00) 30 (60) 64 (68) 38',
  P: '00 08 38 (58) 56 (53) 33 03',
  R: '00 08 38 (58) 56 (54) 34 04, 34 50',
  T: '08 68, 38 30',
};

function pointsOf(stroke: string): Vec2[] {
  const points: Vec2[] = [];
  for (const [, controlX, controlY, x, y] of stroke.matchAll(/(?:\((\d)(\d)\) )?(\d)(\d)/g)) {
    const from = points.at(-1)!;
    for (let step = 1; controlX && step < CURVE_STEPS; step++) {
      const t = step / CURVE_STEPS;
      const along = (a: number, b: number, c: number): number => (1 - t) ** 2 * a + 2 * t * (1 - t) * b + t * t * c;
      points.push([along(from[0], +controlX, +x), along(from[1], +controlY, +y)]);
    }
    points.push([+x, +y]);
  }
  return points;
}

/** Both ends of each segment of a word, about its middle. */
export function segmentsOf(word: string): Vec2[] {
  const ends: Vec2[] = [];
  let left = 0;
  for (const letter of word.toUpperCase()) {
    const strokes = LETTERS[letter].split(',').map(pointsOf);
    const segments = strokes.flatMap((points) => points.slice(1).flatMap((point, at) => [points[at], point]));
    ends.push(...segments.map(([x, y]): Vec2 => [left + x, y]));
    left += Math.max(...segments.map(([x]) => x)) + GAP;
  }
  return ends.map(([x, y]) => [x - (left - GAP) / 2, y - LETTER_HEIGHT / 2]);
}
