// Tells a model's format from its bytes, and reads it.
import { extensionOf } from './chosen-files.js';
import { type ModelFiles, startOf } from './files.js';
import { readGltf } from './gltf/read.js';
import { readObj } from './obj.js';
import { readPly } from './ply.js';
import { markDoubleSided } from './sides.js';
import { readBinaryStl, readTextStl } from './stl.js';
import type { Model, ReadContext } from './types.js';

type Reader = (bytes: Uint8Array<ArrayBuffer>, context: ReadContext) => Promise<Model>;

const FOREIGN: [RegExp, string][] = [
  [/^PK\W\W/, 'a ZIP archive (as 3MF and USDZ are)'],
  [/^(Kaydara FBX|; FBX)/, 'an FBX file'],
  [/^ISO-10303/, 'a STEP or IFC file'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer to the file'],
  [/^(\WPNG|\W+JFIF|GIF8)/, 'an image'],
  [/^\s*</, 'XML or HTML'],
  [/^\s*newmtl\s/m, 'a material library'],
  [/^\uFFFD\uFFFD(\0[^\0]|[^\0]\0){8}/, 'UTF-16 text (save it as UTF-8)'],
];

function readerFor(bytes: Uint8Array, name: string): Reader {
  if (!bytes.length) throw new Error('it is empty');
  const start = startOf(bytes, 65_536);
  const facets = bytes.length >= 84 ? new DataView(bytes.buffer, bytes.byteOffset).getUint32(80, true) : NaN;
  // A binary STL may start with any words, "solid" too, so its length is asked first.
  if (84 + facets * 50 === bytes.length) return readBinaryStl;
  if (/^(glTF|\s*\{)/.test(start)) return readGltf;
  if (/^\s*ply\s/i.test(start)) return readPly;
  const binary = bytes.subarray(0, 512).includes(0);
  if (!binary && /^\s*(v|vt|vn|mtllib)[ \t]+\S/im.test(start.replace(/[ \t]*[\r\n]\s*/g, '\n'))) return readObj;
  if (!binary && /(^|[\r\n])[ \t]*(solid|facet\s+normal)/i.test(start)) return readTextStl;
  const foreign = FOREIGN.find(([pattern]) => pattern.test(start.slice(0, 512)))?.[1];
  const extension = extensionOf(name);
  const likeStl = extension === 'stl' || /^solid/.test(start) || Math.abs(bytes.length / 50 - facets) < 20;
  if (!foreign && binary && facets >= 0 && likeStl) return readBinaryStl;
  if (!foreign && !binary && extension === 'obj') return readObj;
  throw new Error(`it is ${foreign ? `${foreign}, ` : ''}not a glTF, GLB, OBJ, PLY or STL model`);
}

export async function readModel({ name, bytes }: ModelFiles, context: ReadContext): Promise<Model> {
  const read = readerFor(bytes, name);
  const model = await read(bytes, context);
  for (const node of model.nodes)
    node.primitives = node.primitives.filter(({ indices, positions }) => (indices ?? positions).length);
  if (!model.nodes.some((node) => node.primitives.length)) throw new Error('it holds nothing to draw');
  if (read !== readGltf) await markDoubleSided(model.nodes, context.slices);
  return model;
}
