// `vite` serves the sources. `vite build` writes the file for a script tag; `--mode lib` the entries for bundlers; `--mode site` the gallery.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type BuildEnvironmentOptions, defineConfig, normalizePath, type Plugin } from 'vite';
import { decoders } from './scripts/decoders.mjs';
import { moduleOrder } from './scripts/module-order.mjs';
import { jobs } from './scripts/jobs.mjs';
import { lateChunks } from './scripts/late-chunks.mjs';
import { licenses } from './scripts/licenses.mjs';
import { demoNames, formatEntries, tags } from './scripts/names.mjs';
import { readers } from './scripts/readers.mjs';
import { shrink } from './scripts/shrink.mjs';

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

const redirectToDemos: Plugin = {
  name: 'redirect-to-demos',
  configureServer({ middlewares }) {
    middlewares.use((request, response, next) => {
      if (request.url === '/') response.writeHead(302, { location: '/demo/' }).end();
      else next();
    });
  },
};

/** What bundlers get at once, a script tag gets late. */
const loadLate: Plugin = { name: 'load-late', load: { filter: { id: /\/at-once\.ts$/ }, handler: () => '' } };

const published: BuildEnvironmentOptions = { target: 'es2022', sourcemap: true, license: { fileName: 'licenses.md' } };

const script: BuildEnvironmentOptions = {
  ...published,
  lib: { entry: { 'd3-scene': 'elements/index.ts' }, formats: ['es'] },
  rolldownOptions: {
    plugins: [
      loadLate,
      lateChunks(normalizePath(path('elements/index.ts'))),
      moduleOrder(normalizePath(path('./')), 'elements/index.ts'),
    ],
    // Two of those plugins wait for all of the entry's imports, which would be reported as slowness of their own.
    checks: { bundlerTimings: false },
    // Late chunks import what they share with the entry from the entry itself, so that the first picture takes one request.
    preserveEntrySignatures: 'allow-extension',
    // Library mode would leave the white space for a bundler to remove.
    output: { minify: true, comments: { annotation: false }, codeSplitting: { groups: [{ name: 'entry', tags: ['$initial'] }] } },
  },
};

const { dependencies } = JSON.parse(readFileSync(path('package.json'), 'utf8'));

const lib: BuildEnvironmentOptions = {
  ...published,
  outDir: 'dist/lib',
  minify: false,
  lib: {
    entry: {
      index: 'elements/index.ts',
      core: 'gpu/index.ts',
      ...Object.fromEntries(tags().map((tag) => [tag, `elements/${tag}.ts`])),
      ...Object.fromEntries(formatEntries().map((name) => [`format-${name}`, `elements/formats/${name}.ts`])),
    },
    formats: ['es'],
  },
  rolldownOptions: {
    external: Object.keys(dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
    // The files named at-once.ts mean to make a late import an early one.
    checks: { ineffectiveDynamicImport: false },
  },
};

const pages = ['index.html', 'edit.html', ...demoNames().map((name) => `${name}/index.html`)];

const site: BuildEnvironmentOptions = {
  outDir: '../site',
  emptyOutDir: true,
  assetsInlineLimit: 0,
  // The model decoders are this large, and load only when a model needs them.
  chunkSizeWarningLimit: 1000,
  rolldownOptions: { input: pages.map((page) => path(`demo/${page}`)) },
};

const COPC_MODULES = ['copc/hierarchy', 'copc/info', 'las/header', 'las/vlr'].map((name) => `copc/lib/${name}.js`);

export default defineConfig(({ mode }) => ({
  root: path(mode === 'site' ? 'demo' : '.'),
  base: './',
  appType: 'mpa',
  plugins: [decoders(), jobs(), readers(mode), licenses(), { ...shrink(), apply: 'build' }, redirectToDemos],
  resolve: {
    alias: [
      { find: /^d3-scene-elements$/, replacement: path('elements/index.ts') },
      { find: /^d3-scene-elements\/(formats\/\w+)$/, replacement: path('elements/$1.ts') },
    ],
    // Lit's development build logs a warning on every page.
    conditions: ['module', 'browser', 'production'],
  },
  optimizeDeps: {
    // Finding a dependency late reloads the page, which would break a test.
    noDiscovery: true,
    // Packages that are CommonJS, or hundreds of small files, are bundled ahead.
    include: [
      'd3-scale',
      'd3-scale-chromatic',
      'd3-selection',
      'd3-transition',
      'gl-matrix',
      'proj4',
      'react',
      'react/jsx-dev-runtime',
      'react-dom',
      'react-dom/client',
      'saxes',
      ...COPC_MODULES,
    ],
  },
  build: { lib, site }[mode] ?? script,
}));
