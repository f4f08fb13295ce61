// What STEP and IFC have in common. Both are exchange files (ISO 10303-21), and differ in their schema.
import { startOf } from './files.js';

/** How far from either end of a file its header and its last line are looked for. */
const END_LENGTH = 65_536;

const PREFIXES = new Map(
  Object.entries({
    ...{ EXA: 1e18, PETA: 1e15, TERA: 1e12, GIGA: 1e9, MEGA: 1e6, KILO: 1e3, HECTO: 100, DECA: 10 },
    ...{ DECI: 0.1, CENTI: 0.01, MILLI: 1e-3, MICRO: 1e-6, NANO: 1e-9, PICO: 1e-12, FEMTO: 1e-15, ATTO: 1e-18 },
  }),
);

/** The factor of an SI unit's prefix, such as `MILLI`; 1 for none. */
export const prefixFactor = (prefix: string): number => PREFIXES.get(prefix) ?? 1;

/** Without line breaks and comments. Writers put a break anywhere, even within a number or an escape. */
export function bareText(text: string): string {
  const line = text.replace(/[\r\n]/g, '');
  return line.includes('/*') ? line.replace(/('[^']*')|\/\*[^]*?(?:\*\/|$)/g, '$1') : line;
}

/** The libraries know keywords and enumerations only in capitals. */
const inCapitals = (text: string): string => text.replace(/('[^']*')|[a-z]+/g, (word, string) => string ?? word.toUpperCase());

/** Empty if the header names none, and undefined if it is no exchange file. */
export function schemaOf(bytes: Uint8Array): string | undefined {
  const header = bareText(startOf(bytes, END_LENGTH));
  if (!/^\s*ISO-10303-21/i.test(header)) return undefined;
  return /FILE_SCHEMA\s*\(\s*\(\s*'\s*([^'\s{]{0,80})/i.exec(header)?.[1] ?? '';
}

/** The standard allows only ASCII, but exporters write UTF-8, and older ones Latin-1. */
function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('latin1').decode(bytes);
  }
}

/** The file's bare text, with its keywords in capitals. Throws if it is cut short, which the libraries may not notice. */
export function wholeText(bytes: Uint8Array): string {
  const ends = (text: string): boolean => /END-ISO-10303-21/i.test(text.slice(-END_LENGTH));
  const written = decode(bytes);
  const text = bareText(written);
  if (ends(text)) return inCapitals(text);
  throw new Error(
    ends(written)
      ? 'it is damaged: a quote or a comment is not closed'
      : 'it is cut short: it does not end with END-ISO-10303-21',
  );
}
