import { schemaOf } from '../exchange-file.js';
import { isIfc } from '../ifc/detect.js';
import type { Bytes } from '../types.js';

/** Each line of an IGES file has its section's letter in column 73, and then its number. */
export const isIges = (bytes: Bytes): boolean =>
  /^(ï»¿)?[^\r\n]{60,72}[SG][ 0]{6}1/.test(new TextDecoder('latin1').decode(bytes.subarray(0, 100)));

export const isStep = (bytes: Bytes, fileName: string): boolean => schemaOf(bytes) !== undefined && !isIfc(bytes, fileName);
