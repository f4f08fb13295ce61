// A Vite plugin that ships the two large readers. Their licences ask that each library can be found and replaced,
// so it is copied unchanged into a folder of its own, with its licence and the job that runs it.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import MagicString from 'magic-string';
import { bundleJob } from './jobs.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PREFIX = 'virtual:reader/';
/** Stands for `new URL(…, import.meta.url)` until the chunk is written, since Vite would inline that file. */
const PLACEHOLDER = /__readerFile\((["'`])(.+?)\1\)/g;

export const READERS = {
  ifc: {
    library: 'web-ifc',
    script: 'web-ifc-api.js',
    wasm: 'web-ifc.wasm',
    licenses: ['LICENSE.md'],
    source: 'https://github.com/ThatOpen/engine_web-ifc',
  },
  step: {
    library: 'occt-import-js',
    script: 'dist/occt-import-js.js',
    wasm: 'dist/occt-import-js.wasm',
    licenses: ['dist/license.occt-import-js.txt', 'dist/license.occt.txt'],
    source: 'https://github.com/kovacsv/occt-import-js',
  },
};

/** Where each of the libraries' files is shipped, and where it comes from. */
export const libraryFiles = ({ library, script, wasm, licenses }) =>
  [script, wasm, ...licenses].map((file) => [`readers/${library}/${basename(file)}`, join(ROOT, 'node_modules', library, file)]);

/** @returns {import('vite').Plugin} */
export function readers(mode) {
  let serving;

  async function load(id) {
    const [name, how] = id.slice(PREFIX.length + 1).split('?');
    if (mode === 'lib' && how === 'unasked') return 'export default undefined;';
    const copies = libraryFiles(READERS[name]);
    const source = `src/models/decoders/${name}.ts`;
    const paths = { worker: serving ? source : `readers/${name}.js`, script: copies[0][0], wasm: copies[1][0] };
    // The build for bundlers points at the files of the build for a script tag.
    if (!serving && mode !== 'lib') {
      this.emitFile({ type: 'asset', fileName: paths.worker, source: await bundleJob(join(ROOT, source), true) });
      for (const [fileName, from] of copies) this.emitFile({ type: 'asset', fileName, source: readFileSync(from) });
    }
    const urlOf = (path) => (serving ? `\`\${location.origin}/${path}\`` : `__readerFile('${path}').href`);
    return `export default { ${Object.entries(paths).map(([key, path]) => `${key}: ${urlOf(path)}`)} };`;
  }

  return {
    name: 'readers',
    configureServer({ middlewares }) {
      serving = true;
      const files = new Map(Object.values(READERS).flatMap(libraryFiles));
      middlewares.use(({ url }, response, next) => {
        const file = files.get(url.slice(1).split('?')[0]);
        if (!file) return next();
        const type = file.endsWith('.wasm') ? 'application/wasm' : 'text/javascript';
        response.writeHead(200, { 'content-type': type, 'cache-control': 'max-age=3600' }).end(readFileSync(file));
      });
    },
    resolveId: { filter: { id: new RegExp(`^${PREFIX}`) }, handler: (id) => `\0${id}` },
    load: { filter: { id: new RegExp(`^\0${PREFIX}`) }, handler: load },
    renderChunk(code, { fileName }) {
      if (!code.includes('__readerFile')) return undefined;
      const up = '../'.repeat(fileName.split('/').length - (mode === 'lib' ? 0 : 1)) || './';
      const edited = new MagicString(code).replace(
        PLACEHOLDER,
        (call, quote, path) => `new URL("${up}${path}", import.meta.url)`,
      );
      return { code: edited.toString(), map: edited.generateMap({ hires: 'boundary' }) };
    },
  };
}
