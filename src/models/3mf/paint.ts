// Decodes how PrusaSlicer, Bambu Studio and OrcaSlicer store a painted triangle: a tree of halvings, as hex digits from the end.
import type { Vec3 } from '../../math/types.js';

export type Triangle = readonly [Vec3, Vec3, Vec3];

/** Far more halvings than a brush makes. */
const MAX_DEPTH = 64;

const middle = (a: Vec3, b: Vec3): Vec3 => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2];

/** In the order that they are stored. `first` is the corner opposite the one halved side, or between the two. */
function piecesOf(corners: Triangle, sides: number, first: number): Triangle[] {
  const [a, b, c] = [0, 1, 2].map((step) => corners[(first + step) % 3]);
  const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
  // prettier-ignore
  return sides === 1 ? [[bc, c, a], [a, b, bc]]
    : sides === 2 ? [[b, c, ca], [ab, b, ca], [a, ab, ca]]
    : [[ab, bc, ca], [bc, c, ca], [ab, b, bc], [a, ab, ca]];
}

/** Visits each piece with its filament, counted from 1. What is not painted, or is missing from `code`, has 0. */
export function visitPaint(code: string, whole: Triangle, visit: (piece: Triangle, filament: number) => void): void {
  let at = code.length;
  const next = (): number => parseInt(code[--at], 16) || 0;
  const read = (triangle: Triangle, depth: number): void => {
    const digit = next();
    const [sides, rest] = [digit & 3, digit >> 2];
    if (sides && depth < MAX_DEPTH) return piecesOf(triangle, sides, rest).forEach((piece) => read(piece, depth + 1));
    let filament = rest;
    // 3 says that a further digit is added, and so does 15 in that.
    for (let more = rest === 3 ? 15 : 0; more === 15;) filament += more = next();
    visit(triangle, filament);
  };
  read(whole, 0);
}
