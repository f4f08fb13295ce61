// A build plugin that makes each late chunk whole. It gets its own copy of every source that it imports and the entry does not,
// where the bundler would put what two chunks share into the entry, for all pages to load.
import { posix } from 'node:path';
import { staticImports } from './static-imports.mjs';

/** @returns {import('vite').Plugin} */
export function lateChunks(/** @type {string} */ entry) {
  /** By the id of a late module: the name of its chunk. */
  const chunks = new Map();
  let early;

  function resolve(source, importer, { kind }) {
    if (!importer?.endsWith('.ts')) return;
    const id = posix.join(importer, '..', source).replace(/\.js$/, '.ts');
    if (kind === 'dynamic-import') return void chunks.set(id, posix.basename(id, '.ts'));
    const chunk = chunks.get(importer);
    if (!chunk) return;
    // Other plugins know a source by the end of its id.
    const copy = `${id}?${chunk}.ts`;
    chunks.set(copy, chunk);
    return early.then((ids) => (ids.has(id) ? id : copy));
  }

  return {
    name: 'late-chunks',
    async transform(code, id) {
      if (id === entry) await (early = staticImports(this, code, id));
    },
    resolveId: { order: 'pre', filter: { id: /^\..*\.js$/ }, handler: resolve },
  };
}
