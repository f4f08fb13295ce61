// Every relative link and image of the README and the manual leads to a file, and to a heading if it names one.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { it } from 'node:test';

const ROOT = new URL('../../', import.meta.url);
const pages = ['', 'docs/']
  .flatMap((folder) => readdirSync(new URL(folder, ROOT)).map((name) => folder + name))
  .filter((path) => path.endsWith('.md'));

const prose = (url) => readFileSync(url, 'utf8').replace(/^ *```.*?^ *```/gms, '');
/** As GitHub makes them. */
const anchors = (url) =>
  [...prose(url).matchAll(/^#+ (.*)/gm)].map(
    ([, heading]) =>
      `#${heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-')}`,
  );

it('the links in the docs resolve', () => {
  const links = pages.flatMap((page) =>
    [
      ...prose(new URL(page, ROOT))
        .replace(/`.*?`/g, '')
        .matchAll(/(?:\]\(|src=")([^)"\s]+)/g),
    ]
      .map(([, link]) => ({ where: `${page}: ${link}`, url: new URL(link, new URL(page, ROOT)) }))
      .filter(({ url }) => url.protocol === 'file:'),
  );
  assert.ok(links.length > 10);
  const broken = links.filter(({ url }) => !existsSync(url) || (url.hash && !anchors(url).includes(decodeURI(url.hash))));
  assert.deepEqual(
    broken.map(({ where }) => where),
    [],
  );
});
