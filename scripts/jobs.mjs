// Bundles each job (src/models/decoders/serve.ts) with all that it imports, so that its module can be a worker's script.
// A module that only passes on `runJob` is bundled likewise, which gives its chunk a copy.
import { build } from 'vite';
import { decoders } from './decoders.mjs';

/** A section of Markdown for each package that has gone into a job. */
export const jobLicenses = new Set();

export async function bundleJob(entry, minify = false) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    plugins: [decoders()],
    build: {
      write: false,
      target: 'es2022',
      minify,
      license: { fileName: 'licenses.md' },
      lib: { entry, formats: ['es'] },
      rolldownOptions: { output: { minify, codeSplitting: false } },
    },
  });
  const { source } = output.find(({ fileName }) => fileName === 'licenses.md');
  const [, ...sections] = source.split(/^(?=## )/m);
  for (const section of sections) jobLicenses.add(`${section.trim()}\n`);
  return output[0].code;
}

/** @returns {import('vite').Plugin} */
export const jobs = () => ({
  name: 'jobs',
  apply: 'build',
  enforce: 'pre',
  transform: {
    filter: { id: /\.ts$/, code: /defineJob\(import\.meta\.url|^export \{ runJob \}/m },
    handler: async (code, id) => ({ code: await bundleJob(id), map: { mappings: '' } }),
  },
});
