// Builds the gallery and every demo into site/, as static files that work from any path.
import { join } from 'node:path';
import { mergeConfig } from 'vite';
import { demoNames } from './scripts/demos.mjs';
import { shrink } from './scripts/shrink.mjs';
import config from './vite.config.js';

const root = join(config.root, 'demo');
const pages = ['index.html', 'edit.html', ...demoNames().map((name) => `${name}/index.html`)];

export default mergeConfig(config, {
  root,
  base: './',
  plugins: [shrink()],
  worker: { format: 'es' },
  build: {
    outDir: '../site',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // The model decoders are this large, and load only when a model needs them.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: pages.map((page) => join(root, page)) },
  },
});
