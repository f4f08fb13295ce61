import { startOf } from '../files.js';
import type { Bytes } from '../types.js';
import { isZip, zipHolds } from '../zip/names.js';

/** STEP files start in the same way, and differ in their schema. The name counts where that is missing, so that the error is IFC's. */
export function isIfc(bytes: Bytes, fileName: string): boolean {
  if (isZip(bytes)) return /\.ifczip$/i.test(fileName) || zipHolds(bytes, /\.ifc$/i);
  const start = startOf(bytes, 65_536);
  return /^\s*ISO-10303-21/.test(start) && (/FILE_SCHEMA\s*\(\s*\(\s*'IFC/i.test(start) || /\.ifc$/i.test(fileName));
}
