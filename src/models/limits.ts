import { formatCount } from '../values/kinds.js';

export const MAX_BYTES = 512 * 2 ** 20;
export const MAX_TRIANGLES = 20_000_000;
/** Enough for every triangle to have corners of its own. */
export const MAX_VERTICES = 3 * MAX_TRIANGLES;
export const MAX_POINTS = 20_000_000;
export const MAX_NODES = 250_000;
export const MAX_DEPTH = 256;
const MAX_REPORTS = 20;

/** The first of a file's problems, and a count of the rest. */
export const abridged = (problems: string[]): string[] =>
  problems.length > MAX_REPORTS
    ? [...problems.slice(0, MAX_REPORTS), `${formatCount(problems.length - MAX_REPORTS)} more parts failed`]
    : problems;

export function checkCount(count: number, limit: number, what: string): void {
  if (count > limit) throw new Error(`it has ${formatCount(count)} ${what}; the limit is ${formatCount(limit)}`);
}

export function checkBytes(bytes: number, what = 'it is', limit = MAX_BYTES): void {
  if (bytes > limit) throw new Error(`${what} ${Math.ceil(bytes / 2 ** 20)} MB; the limit is ${limit / 2 ** 20} MB`);
}

export function checkLength(needed: number, bytes: Uint8Array, what: string): void {
  if (needed > bytes.length) throw new Error(`it is cut short: ${what} ${needed} bytes, and there are ${bytes.length}`);
}
