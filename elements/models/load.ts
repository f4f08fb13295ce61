// One load for each source, however many elements and scenes show it. All that reads a model is imported from here on first use.
import { lazyImport } from '../../src/lazy-import.js';
import { messageOf } from '../../src/message.js';
import type { ModelSource } from '../../src/models/files.js';
import type { Kind } from '../../src/values/kinds.js';
import { quote } from '../core/announce.js';
import { isA, resolveUrl } from '../core/images.js';
import { SharedResource } from '../core/leases.js';
import type { LoadedAsset } from './open.js';

const isBlob = (value: unknown): value is Blob => isA(value, 'Blob', 'File');

export const modelSource: Kind<string | Blob | Blob[]> = {
  type: 'model',
  expected: 'a URL, a File, or a list of Files',
  read(value) {
    if (typeof value === 'string' || isA(value, 'URL')) return String(value).trim();
    if (isBlob(value)) return value;
    if (!(Array.isArray(value) || isA(value, 'FileList'))) return undefined;
    // An <input>'s list is live, so it is copied. It is empty when the user cancels.
    const files = [...value];
    return files.every(isBlob) ? (files.length ? files : '') : undefined;
  },
};

export const importReaders = lazyImport('model readers', () => import('./open.js'));

const loads = new Map<string | Blob, ModelLoad>();
const keyOf = (source: ModelSource): string | Blob => (typeof source === 'string' ? source : source[0]);

let ended = 0;

export class ModelLoad extends SharedResource {
  /** Stands for how it ended, so that each element announces that once. */
  id = 0;
  /** While it is loading: the part that has been read, if any. */
  asset?: LoadedAsset;
  /** Settles when it ends, with no asset if it failed or was cancelled. */
  result!: Promise<LoadedAsset | undefined>;
  /** Why there is no asset, or what it lacks. */
  problems: string[] = [];
  /** The source as error messages name it. */
  name: string;
  readonly #cancel = new AbortController();

  constructor(readonly source: ModelSource) {
    super();
    this.name = typeof source === 'string' ? source.replace(`${location.origin}/`, '/') : (source[0] as File).name;
    this.start();
  }

  /** It is started again when a format is defined that may read it. If it fails in the same way, that is not announced twice. */
  start(): void {
    const before = `${this.problems}`;
    this.problems = [];
    this.loading = true;
    this.changed();
    this.result = importReaders(this.#cancel.signal)
      .then(({ open }) => open(this, this.#cancel.signal))
      .catch((error) => {
        this.report(messageOf(error));
        this.finish(undefined, `${this.problems}` !== before);
        return undefined;
      });
  }

  report(problem: string): void {
    this.problems.push(`src=${quote(this.name || 'Blob')}: ${problem}`);
  }

  show(asset?: LoadedAsset): void {
    this.asset = asset;
    this.changed();
  }

  finish(asset?: LoadedAsset, isNews = true): void {
    if (isNews) this.id = ++ended;
    this.loading = false;
    this.show(asset);
  }

  protected dispose(): void {
    if (loads.get(keyOf(this.source)) === this) loads.delete(keyOf(this.source));
    this.#cancel.abort();
  }
}

export function loadModel(src: string | Blob | Blob[]): ModelLoad {
  const source = typeof src === 'string' ? resolveUrl(src) : [src].flat();
  let load = loads.get(keyOf(source));
  const same =
    typeof source === 'string' ||
    (load?.source.length === source.length && source.every((file, at) => file === load!.source[at]));
  // One that failed is tried afresh for a new user.
  if (!load || !same || !(load.loading || load.asset)) loads.set(keyOf(source), (load = new ModelLoad(source)));
  return load;
}
