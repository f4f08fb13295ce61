// What the binary and JSON files of a tileset have in common.
import { startOf } from '../../models/files.js';
import { checkLength } from '../../models/limits.js';

/** The 32-bit numbers that a file starts with. */
export function headerOf(bytes: Uint8Array, words: number): number[] {
  checkLength(words * 4, bytes, 'its header needs');
  return [...new Uint32Array(bytes.slice(0, words * 4).buffer)];
}

/** The parser's own message would quote the server's text. */
export function parseJson<T>(bytes: Uint8Array): T {
  try {
    return JSON.parse(startOf(bytes, bytes.length).replace(/\0+$/, ''));
  } catch (cause) {
    throw new Error(/^\s*</.test(startOf(bytes, 64)) ? 'it is HTML or XML' : 'its JSON is cut short or damaged', { cause });
  }
}
