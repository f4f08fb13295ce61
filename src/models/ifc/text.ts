// Checks that an IFC file is whole, and mends the text that web-ifc would misread.
import { schemaOf, wholeText } from '../exchange-file.js';
import type { Bytes } from '../types.js';

/** A backslash and the escape that it starts, if it starts one. */
const ESCAPE = /\\(?:\\|S\\[ -~]|P[A-I]\\|(X\\[\dA-Fa-f]{2}|X2\\(?:[\dA-Fa-f]{4})+\\X0\\|X4\\(?:[\dA-Fa-f]{8})+\\X0\\))?/g;

/** web-ifc gives '' for a string with a lone backslash, as in a Windows path, or with hex digits in lower case. */
export const mendEscapes = (text: string): string =>
  text.replace(ESCAPE, (escape, hex) => (hex ? escape.toUpperCase() : escape === '\\' ? '\\\\' : escape));

/** The file in UTF-8, with no line breaks or comments. Throws if it is cut short, or is of a schema that web-ifc does not know. */
export function cleanFile(bytes: Bytes): Bytes {
  const [text, schema = ''] = [wholeText(bytes), schemaOf(bytes)];
  if (!/^IFC(2X3|2X_FINAL|4(X[123](_(RC[1-4]|ADD[12]))?)?)$/i.test(schema))
    throw new Error(`its schema is "${schema}"; expected IFC2X3, IFC4 or IFC4X3`);
  return new TextEncoder().encode(mendEscapes(text));
}
