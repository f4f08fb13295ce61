// A Vite plugin that adds to licenses.md what the bundler does not see: the decoders, the packages within jobs, and the large readers.
import { readFileSync } from 'node:fs';
import { decoderLicenses } from './decoders.mjs';
import { jobLicenses } from './jobs.mjs';
import { libraryFiles, READERS } from './readers.mjs';

function readerLicense(reader) {
  const { name, version, license } = JSON.parse(
    readFileSync(new URL(`../node_modules/${reader.library}/package.json`, import.meta.url), 'utf8'),
  );
  const [, , ...texts] = libraryFiles(reader).map(([path]) => `dist/${path}`);
  return `## ${name} - ${version} (${license})\n\nShipped unchanged, as files of its own. Licence: ${texts.join(', ')}. Source: ${reader.source}\n`;
}

/** @returns {import('vite').Plugin} */
export const licenses = () => ({
  name: 'licenses',
  generateBundle: {
    order: 'post',
    handler(options, bundle) {
      const file = bundle['licenses.md'];
      if (!file) return;
      const listed = String(file.source);
      const more = [...jobLicenses].filter((section) => !listed.includes(section.split('\n')[0]));
      file.source = [listed, ...more, ...Object.values(READERS).map(readerLicense), decoderLicenses()].join('\n');
    },
  },
});
