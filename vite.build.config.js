// Builds dist/d3-scene.js, with what it loads on first use beside it.
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { compress } from './scripts/compress.mjs';
import { decoders } from './scripts/decoders.mjs';
import { shorten } from './scripts/shorten.mjs';
import { shrink } from './scripts/shrink.mjs';

const names = { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js', assetFileNames: '[name]-[hash][extname]' };

// Vite wraps each import() in two kilobytes of preloading code, even with preloading off.
const plainImports = {
  name: 'plain-imports',
  configResolved({ plugins }) {
    plugins.splice(0, Infinity, ...plugins.filter(({ name }) => !/import-analysis/.test(name)));
  },
};

// Our copy of Lit gets a global object of its own. It then loads on a server, and is not counted by a page's own Lit.
const privateLit = {
  name: 'private-lit',
  transform: {
    filter: { id: /node_modules\/(@lit|lit-html|lit-element)\// },
    handler: (code) => ({
      code:
        `const real = typeof window > 'u' ? {} : window, globalThis = { ShadowRoot: real.ShadowRoot },` +
        `{ HTMLElement = class {}, litPropertyMetadata = new WeakMap() } = real;${code}`,
      // Only ReactiveElement is used, so the template engine stays out.
      moduleSideEffects: false,
      map: null,
    }),
  },
};

// gl-matrix makes some functions by calling others, which keeps them, and all that they use, in every bundle.
const pureMatrices = {
  name: 'pure-matrices',
  transform: {
    filter: { id: /node_modules\/gl-matrix\// },
    handler: (code) => ({ code: code.replace(/^(export var \w+ =) (?=function \(\) \{$)/gm, '$1 /* @__PURE__ */ '), map: null }),
  },
};

// A chunk's imports are fetched a round trip after it, so what is needed together stays together.
const groups = [
  { name: 'entry', tags: ['$initial'], priority: 1 },
];

// Not Vite's library mode, which leaves white space in and turns assets into data: URLs that a strict CSP blocks.
export default defineConfig({
  root: fileURLToPath(new URL('.', import.meta.url)),
  base: './',
  plugins: [decoders(), shrink(), shorten(), plainImports, privateLit, pureMatrices, compress()],
  // Whatever NODE_ENV says: a development server in the same process sets it.
  resolve: { conditions: ['module', 'browser', 'production'] },
  worker: { format: 'es', rolldownOptions: { output: { ...names, entryFileNames: names.chunkFileNames } } },
  build: {
    target: 'es2022',
    sourcemap: true,
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: 'licenses.md' },
    // The decoders are large, and load only for models that need them.
    chunkSizeWarningLimit: 800,
    rolldownOptions: {
      input: { 'd3-scene': 'elements/index.ts' },
      // What a bundler would load apart is in this entry on purpose.
      checks: { ineffectiveDynamicImport: false, bundlerTimings: false },
      // Lazy chunks take shared code from the entry, which would otherwise be split in two.
      preserveEntrySignatures: 'allow-extension',
      output: { ...names, codeSplitting: { groups } },
    },
  },
});
