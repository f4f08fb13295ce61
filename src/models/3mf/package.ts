// The files of a 3MF archive, each read when something first refers to it.
import { cached } from '../../math/arrays.js';
import { unescapePath } from '../files.js';
import type { Bytes } from '../types.js';
import type { Archive, ZipEntry } from '../zip/archive.js';
import { ModelDocument } from './document.js';
import { readXml } from './xml.js';

const isModel = ({ name }: ZipEntry): boolean => /\.model$/i.test(name);

export class Package {
  readonly main: ModelDocument;
  readonly documents = new Map<ZipEntry, ModelDocument>();
  readonly #total: number;
  #done = 0;

  constructor(
    readonly archive: Archive,
    readonly progress: (fraction: number) => void,
  ) {
    this.#total = archive.entries.filter(isModel).reduce((sum, { size }) => sum + size, 0);
    const path = this.#mainPath();
    const main = path === undefined ? undefined : this.document(path);
    if (!main) throw new Error(`its archive lacks the model ${path === undefined ? 'that a 3MF has' : `"${path}"`}`);
    this.main = main;
  }

  /** Undefined if the archive lacks it. */
  document(path: string): ModelDocument | undefined {
    const entry = this.#find(path);
    return entry && cached(this.documents, entry, () => new ModelDocument(entry.name, this.#counted(entry)));
  }

  bytes(path: string): Bytes | undefined {
    const entry = this.#find(path);
    return entry && this.archive.read(entry);
  }

  /** A path is a URI, which writers may or may not escape, and may or may not store escaped. */
  #find(path: string): ZipEntry | undefined {
    const name = path.replace(/^\.?\//, '');
    return [name, unescapePath(name), encodeURI(name.toWellFormed())].map((each) => this.archive.find(each)).find(Boolean);
  }

  #mainPath(): string | undefined {
    const { archive } = this;
    const relationships = archive.find('_rels/.rels');
    let path: string | undefined;
    if (relationships)
      readXml(relationships.name, archive.pieces(relationships), {
        open: (_, { Type, Target }) => void (Type?.endsWith('/3dmodel') && (path ??= Target)),
      });
    return path ?? (archive.find('3D/3dmodel.model') ?? archive.entries.find(isModel))?.name;
  }

  *#counted(entry: ZipEntry): Generator<Uint8Array> {
    for (const piece of this.archive.pieces(entry)) {
      yield piece;
      this.progress(Math.min((this.#done += piece.length) / this.#total, 1));
    }
  }
}
