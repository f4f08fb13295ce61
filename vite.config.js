// Serves the sources: to `npm start`, and through scripts/serve.mjs to tests and screenshots.
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { decoders } from './scripts/decoders.mjs';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

function redirectToDemos(server) {
  server.middlewares.use((request, response, next) => {
    if (request.url === '/') response.writeHead(302, { location: '/demo/' }).end();
    else next();
  });
}

export default defineConfig({
  root: path('.'),
  appType: 'mpa',
  plugins: [decoders(), { name: 'demos-first', configureServer: redirectToDemos }],
  resolve: {
    alias: [{ find: /^d3-scene-elements$/, replacement: path('elements/index.ts') }],
    // Lit's development build logs a warning on every page.
    conditions: ['module', 'browser', 'production'],
  },
  optimizeDeps: {
    // Finding a dependency late reloads the page, which would break a test.
    noDiscovery: true,
    // Packages that are CommonJS, or hundreds of small files, are bundled ahead.
    include: ['d3-scale', 'd3-selection', 'd3-transition', 'gl-matrix'],
  },
});
