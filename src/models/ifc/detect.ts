import { extensionOf } from '../chosen-files.js';
import { schemaOf } from '../exchange-file.js';
import type { Bytes } from '../types.js';
import { isZip, zipHolds } from '../zip/names.js';

/** The name counts where the schema is not IFC's, so that the error is. */
export function isIfc(bytes: Bytes, fileName: string): boolean {
  if (isZip(bytes)) return extensionOf(fileName) === 'ifczip' || zipHolds(bytes, /\.ifc$/i);
  const schema = schemaOf(bytes);
  return schema !== undefined && (/^IFC/i.test(schema) || extensionOf(fileName) === 'ifc');
}
