// Reads an IFC file from start to end, and sends what it finds as it goes. It runs in a worker.
import { formatCount } from '../../values/kinds.js';
import type { ReaderFiles } from '../decoders/serve.js';
import { checkCount, MAX_BYTES, MAX_NODES } from '../limits.js';
import type { Bytes } from '../types.js';
import { Archive } from '../zip/archive.js';
import { isZip } from '../zip/names.js';
import { IfcFile, type Line } from './file.js';
import { missingLines } from './missing-lines.js';
import { readProperties } from './properties.js';
import { ShapeReader } from './shapes.js';
import { readStructure, type Structure, supertypesOf } from './structure.js';
import { cleanFile } from './text.js';
import type { Batch, IfcMessage, PropertyTable } from './types.js';

type Send = (message: IfcMessage) => void;

const BATCH_MS = 100;
/** The page takes in a message in one task. */
const BATCH_ITEMS = 2000;

function unzip(bytes: Bytes): Bytes {
  const archive = new Archive(bytes, MAX_BYTES);
  const models = archive.entries.filter(({ name }) => /\.ifc$/i.test(name));
  if (models.length !== 1) throw new Error(`the archive holds ${models.length} .ifc files; expected one`);
  return archive.read(models[0]);
}

/** What is wrong with the file, that web-ifc would pass over. */
function faultsOf(file: IfcFile, { unreadable }: Structure): string[] {
  const faults = unreadable.map((line) => `the element #${line} is left out: it is not an entity of ${file.schema}`);
  const missing = missingLines(file.bytes);
  if (!missing.length) return faults;
  const lines = missing.length > 1 ? `${formatCount(missing.length)} lines, such as` : 'the line';
  return [`it lacks ${lines} #${missing[0]}, that it refers to, so parts may be missing or misplaced`, ...faults];
}

/** Returns the lines of the products that it sent. */
async function sendProducts(file: IfcFile, structure: Structure, send: Send): Promise<Line[]> {
  const { ids, parents, spaces, optional } = structure;
  const shapes = new ShapeReader(file);
  const [sent, ignored]: [Line[], Set<string>] = [[], new Set()];
  let batch: Pick<Batch, 'products' | 'problems'> = { products: [], problems: faultsOf(file, structure) };
  let [items, due] = [0, performance.now() + BATCH_MS];
  for (const [at, line] of ids.entries()) {
    const product = file.line(line);
    const [type, isSpace] = [file.typeName(file.typeOf(line)), spaces.has(line)];
    const [name, id] = [product.Name?.value, product.GlobalId?.value];
    const { pieces, origin, problem = product.type ? undefined : 'its line is damaged' } = await shapes.read(product, isSpace);
    if (problem && !optional.has(line))
      batch.problems.push(
        `${type} "${name ?? ''}" (${id ?? `#${line}`}) is ${pieces.length ? 'not whole' : 'left out'}: ${problem}`,
      );
    if (product.type && (pieces.length || !optional.has(line))) {
      batch.products.push({ line, record: sent.length, parent: parents.get(line), name, id, type, isSpace, origin, pieces });
      sent.push(product);
    } else if (product.Representation) ignored.add(type);

    items += 1 + pieces.length;
    if (items < BATCH_ITEMS && performance.now() < due && at < ids.length - 1) continue;
    send({ ...batch, meshes: shapes.newMeshes.splice(0), progress: (at + 1) / ids.length });
    [batch, items, due] = [{ products: [], problems: [] }, 0, performance.now() + BATCH_MS];
  }
  send({ supertypes: supertypesOf(file, new Set(sent.map(({ type }) => type))), ignored: [...ignored] });
  return sent;
}

export async function readIfc(bytes: Bytes, files: ReaderFiles, send: Send): Promise<PropertyTable> {
  const file = new IfcFile(cleanFile(isZip(bytes) ? unzip(bytes) : bytes), files);
  await file.open();
  const structure = readStructure(file);
  checkCount(structure.ids.length - structure.optional.size, MAX_NODES, 'elements');
  const products = await sendProducts(file, structure, send);
  return readProperties(file, products, structure.rooms);
}
