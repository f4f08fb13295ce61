// Joins the chains that gaps, T-junctions, flipped faces and the borders between pieces leave open.
import { addPoint, close } from '../drawing/rings.js';
import type { Chain } from './slice.js';

/** Ends join across these shares of the solid's size, the narrowest first, so that few are left for the wide searches. */
const GAPS = [1e-6, 1e-4, 1e-3, 1e-2];
/** A chain also closes across a hole that is at most this share of its own length. */
const MAX_HOLE = 0.25;
/** Each end is compared with at most so many others, whatever a mesh heaps in one place. */
const MAX_TRIES = 64;

const NONE = -1;

function lengthOf(points: readonly number[]): number {
  let length = 0;
  for (let at = 2; at < points.length; at += 2)
    length += Math.hypot(points[at] - points[at - 2], points[at + 1] - points[at - 1]);
  return length;
}

/** For each end, the one that it joins. Chain n starts at end 2n, and finishes at end 2n + 1. */
function pairEnds(chains: readonly Chain[], size: number): Int32Array {
  const xs = chains.flatMap(({ points }) => [points[0], points.at(-2)!]);
  const ys = chains.flatMap(({ points }) => [points[1], points.at(-1)!]);
  // The sweep is slanted, since ends often line up along an axis.
  const along = xs.map((x, end) => x * 0.8 + ys[end] * 0.6);
  const partners = new Int32Array(xs.length).fill(NONE);
  let free = [...xs.keys()].sort((a, b) => along[a] - along[b]);
  for (const share of GAPS) {
    const widest = share * size;
    const pairs: [cost: number, a: number, b: number][] = [];
    free.forEach((a, at) => {
      for (const b of free.slice(at + 1, at + 1 + MAX_TRIES)) {
        if (along[b] - along[a] > widest) break;
        const gap = Math.hypot(xs[a] - xs[b], ys[a] - ys[b]);
        // Where several meet, those that keep their direction belong together.
        if (gap <= widest) pairs.push([(a ^ b) & 1 ? gap : gap * 2 + size * GAPS[0], a, b]);
      }
    });
    for (const [, a, b] of pairs.sort((p, q) => p[0] - q[0])) {
      if (partners[a] === NONE && partners[b] === NONE) [partners[a], partners[b]] = [b, a];
    }
    free = free.filter((end) => partners[end] === NONE);
  }
  return partners;
}

/** A joined chain runs the way that most of it did, and has the row of its longest part. */
export function mendChains(all: Chain[], size: number): Chain[] {
  if (all.every(({ closed }) => closed)) return all;
  const mended = all.filter(({ closed }) => closed);
  const chains = all.filter(({ closed }) => !closed);
  const partners = pairEnds(chains, size);
  const taken = new Uint8Array(chains.length);
  const follow = (first: number): void => {
    const parts: [points: number[], backward: boolean][] = [];
    let [end, length, forward, most, longest] = [first, 0, 0, -1, chains[first >> 1]];
    for (; end !== NONE && !taken[end >> 1]; end = partners[end ^ 1]) {
      const chain = chains[end >> 1];
      const own = lengthOf(chain.points);
      taken[end >> 1] = 1;
      parts.push([chain.points, end % 2 === 1]);
      length += own;
      forward += end % 2 ? -own : own;
      if (own > most) [most, longest] = [own, chain];
    }
    const points: number[] = [];
    for (const [part, backward] of forward < 0 ? parts.reverse() : parts) {
      for (let step = 0; step < part.length; step += 2) {
        const at = backward === forward < 0 ? step : part.length - 2 - step;
        addPoint(points, part[at], part[at + 1]);
      }
    }
    const joined = { ...longest, points };
    if (end === first || Math.hypot(points[0] - points.at(-2)!, points[1] - points.at(-1)!) <= length * MAX_HOLE) close(joined);
    mended.push(joined);
  };
  for (let end = 0; end < partners.length; end++) if (partners[end] === NONE && !taken[end >> 1]) follow(end);
  for (let end = 0; end < partners.length; end += 2) if (!taken[end >> 1]) follow(end);
  return mended;
}
