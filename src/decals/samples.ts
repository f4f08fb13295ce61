// Sample points of a drawing, from which rays find the extent of its paint.
import type { Vec2 } from '../math/types.js';
import type { Drawing } from './paint.js';

/** `cells` by `cells`, from just inside one edge to just inside the other. */
export function gridOver(left: number, top: number, right: number, bottom: number, cells: number): Vec2[] {
  const parts = Array.from({ length: cells + 1 }, (_, step) => 0.5 + (step / cells - 0.5) * (1 - 1e-6));
  return parts.flatMap((u) => parts.map((v): Vec2 => [left + (right - left) * u, top + (bottom - top) * v]));
}

const DIRECTIONS = 16;

/** Its outermost corners, pushed out by `radius`, then `count` points spaced evenly along its rings. */
export function* outlineSamples({ nodes }: Drawing, radius: number, count: number): Iterable<Vec2> {
  const rings = nodes.flatMap(({ ring }) => (ring ? [ring.points] : []));
  for (let step = 0; step < DIRECTIONS; step++) {
    const x = Math.cos((2 * Math.PI * step) / DIRECTIONS),
      y = Math.sin((2 * Math.PI * step) / DIRECTIONS);
    let most = -Infinity,
      cornerX = 0,
      cornerY = 0;
    for (const p of rings) {
      for (let at = 0; at < p.length; at += 2)
        if (p[at] * x + p[at + 1] * y > most) most = (cornerX = p[at]) * x + (cornerY = p[at + 1]) * y;
    }
    yield [cornerX + x * radius, cornerY + y * radius];
  }
  const lengthAt = (p: number[], at: number): number => Math.hypot(p[at] - p[at - 2], p[at + 1] - p[at - 1]);
  let total = 0;
  for (const p of rings) for (let at = 2; at < p.length; at += 2) total += lengthAt(p, at);
  let due = 0;
  for (const p of rings) {
    for (let at = 2; at < p.length; at += 2) {
      const length = lengthAt(p, at);
      for (; due < length && total / count; due += total / count) {
        yield [p[at - 2] + ((p[at] - p[at - 2]) * due) / length, p[at - 1] + ((p[at + 1] - p[at - 1]) * due) / length];
      }
      due -= length;
    }
  }
}
