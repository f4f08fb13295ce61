// The files of a 3MF archive: its main model, the models that hold its parts, and its images.
import type { JobContext } from '../decoders/serve.js';
import { unescapePath } from '../files.js';
import type { Bytes } from '../types.js';
import type { Archive, ZipEntry } from '../zip/archive.js';
import { ModelDocument } from './document.js';
import { readXml } from './xml.js';

const isModel = ({ name }: ZipEntry): boolean => /\.model$/i.test(name);

/** A path is a URI, which writers may or may not escape, and may or may not store escaped. */
function find(archive: Archive, path: string): ZipEntry | undefined {
  const name = path.replace(/^\.?\//, '');
  return archive.find(name) ?? archive.find(unescapePath(name)) ?? archive.find(encodeURI(name.toWellFormed()));
}

async function mainEntry(archive: Archive): Promise<ZipEntry> {
  const relationships = archive.find('_rels/.rels');
  let path: string | undefined;
  if (relationships)
    await readXml(relationships.name, archive.pieces(relationships), {
      open: (_, { Type, Target }) => void (Type?.endsWith('/3dmodel') && (path ??= Target)),
    });
  const main = path ? find(archive, path) : (archive.find('3D/3dmodel.model') ?? archive.entries.find(isModel));
  if (!main) throw new Error(path ? `its archive lacks "${path}"` : 'it is a ZIP archive with no 3MF model in it');
  return main;
}

export class Package {
  static async read(archive: Archive, { send: progress, pause }: JobContext<number>): Promise<Package> {
    const total = archive.entries.filter(isModel).reduce((sum, { size }) => sum + size, 0);
    let done = 0;
    async function* piecesOf(entry: ZipEntry): AsyncGenerator<Uint8Array> {
      for (const piece of archive.pieces(entry)) {
        yield piece;
        progress(Math.min((done += piece.length) / total, 1));
        await pause?.();
      }
    }

    const documents = new Map<ZipEntry, ModelDocument>();
    const main = await mainEntry(archive);
    // The set grows as each file names others.
    const wanted = new Set([main]);
    for (const entry of wanted) {
      const document = new ModelDocument(entry.name);
      await readXml(entry.name, piecesOf(entry), document);
      documents.set(entry, document);
      for (const other of [...document.paths].map((path) => find(archive, path))) if (other) wanted.add(other);
    }
    return new Package(archive, documents, documents.get(main)!);
  }

  constructor(
    readonly archive: Archive,
    readonly documents: ReadonlyMap<ZipEntry | undefined, ModelDocument>,
    readonly main: ModelDocument,
  ) {}

  /** Undefined if the archive lacks it. */
  document(path: string): ModelDocument | undefined {
    return this.documents.get(find(this.archive, path));
  }

  bytes(path: string): Bytes | undefined {
    const entry = find(this.archive, path);
    return entry && this.archive.read(entry);
  }
}
