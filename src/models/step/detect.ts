import { extensionOf } from '../chosen-files.js';
import type { Bytes } from '../types.js';

const head = (bytes: Bytes): string => new TextDecoder('latin1').decode(bytes.subarray(0, 65_536));

/** Each line of an IGES file has its section's letter in column 73, and then its number. */
export const isIges = (bytes: Bytes): boolean => /^(ï»¿)?[^\r\n]{60,72}[SG][ 0]{6}1/.test(head(bytes));

/** IFC is written in the same syntax, under another schema. */
export function isStep(bytes: Bytes, fileName: string): boolean {
  const text = head(bytes);
  return (
    /^(ï»¿)?(\s|\/\*([^*]|\*(?!\/))*\*\/)*ISO-10303-21/i.test(text) &&
    !/FILE_SCHEMA\s*\(\s*\(\s*'IFC/i.test(text) &&
    extensionOf(fileName) !== 'ifc'
  );
}
