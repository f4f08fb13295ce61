// The library's own readers, and how each format is told from its bytes.
import { is3mf, open3mf } from './3mf/format.js';
import { extensionOf, FORMAT_NAMES } from './chosen-files.js';
import { startOf } from './files.js';
import { readGltf } from './gltf/read.js';
import { isLas } from './las/detect.js';
import { openLas } from './las/format.js';
import { readObj } from './obj.js';
import { readPly } from './ply.js';
import { markDoubleSided } from './sides.js';
import { readBinaryStl, readTextStl } from './stl.js';
import type { Bytes, Model, ReadContext } from './types.js';

type Read = (bytes: Bytes, context: ReadContext) => Promise<Model>;

const FOREIGN: [RegExp, string][] = [
  [/^PK\W\W/, 'a ZIP archive (as USDZ is)'],
  [/^(Kaydara FBX|; FBX)/, 'an FBX file'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer to the file'],
  [/^(\WPNG|\W+JFIF|GIF8)/, 'an image'],
  [/^\s*</, 'XML or HTML'],
  [/^\s*newmtl\s/m, 'a material library'],
  [/^\uFFFD\uFFFD(\0[^\0]|[^\0]\0){8}/, 'UTF-16 text (save it as UTF-8)'],
];

const head = (bytes: Bytes): string => startOf(bytes, 65_536);
const isText = (bytes: Bytes): boolean => !bytes.subarray(0, 512).includes(0);
const foreignKindOf = (bytes: Bytes): string | undefined => FOREIGN.find(([pattern]) => pattern.test(startOf(bytes, 512)))?.[1];
const facetsOf = (bytes: Bytes): number =>
  bytes.length >= 84 ? new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true) : NaN;

const isWholeStl = (bytes: Bytes): boolean => 84 + facetsOf(bytes) * 50 === bytes.length;
const isTextStl = (bytes: Bytes): boolean => isText(bytes) && /(^|[\r\n])[ \t]*(solid|facet\s+normal)/i.test(head(bytes));
const isObj = (bytes: Bytes): boolean =>
  isText(bytes) && /^\s*(v|vt|vn|mtllib)[ \t]+\S/im.test(head(bytes).replace(/[ \t]*[\r\n]\s*/g, '\n'));

/** A binary STL that is cut short or padded. */
function isLikeStl(bytes: Bytes, fileName: string): boolean {
  const facets = facetsOf(bytes);
  if (isText(bytes) || !(facets >= 0) || foreignKindOf(bytes)) return false;
  return extensionOf(fileName) === 'stl' || startOf(bytes, 8).startsWith('solid') || Math.abs(bytes.length / 50 - facets) < 20;
}

const isNamedObj = (bytes: Bytes, fileName: string): boolean =>
  isText(bytes) && !foreignKindOf(bytes) && extensionOf(fileName) === 'obj';

/** For formats that do not say whether back faces show. */
const withSides =
  (read: Read): Read =>
  async (bytes, context) => {
    const model = await read(bytes, context);
    await markDoubleSided(model.nodes, context.slices);
    return model;
  };

/** The surest tests come first. A binary STL may start with any words, "solid" too, so its length is asked before all. */
export const READERS: { name: string; detect: (bytes: Bytes, fileName: string) => boolean; read: Read }[] = [
  { name: 'STL', detect: isWholeStl, read: withSides(readBinaryStl) },
  { name: '3MF', detect: is3mf, read: open3mf },
  { name: 'LAS', detect: isLas, read: openLas },
  { name: 'glTF', detect: (bytes) => /^(glTF|\s*\{)/.test(head(bytes)), read: readGltf },
  { name: 'PLY', detect: (bytes) => /^\s*ply\s/i.test(head(bytes)), read: withSides(readPly) },
  { name: 'OBJ', detect: isObj, read: withSides(readObj) },
  { name: 'STL', detect: isTextStl, read: withSides(readTextStl) },
  { name: 'STL', detect: isLikeStl, read: withSides(readBinaryStl) },
  { name: 'OBJ', detect: isNamedObj, read: withSides(readObj) },
];

/** Why no format takes a file. */
export function whyUnread(bytes: Bytes): string {
  const foreign = foreignKindOf(bytes);
  return `it is ${foreign ? `${foreign}, ` : ''}not a ${FORMAT_NAMES} model`;
}
