#!/usr/bin/env node
// Screenshots demos, or any HTML file of the project, from source. See docs/contributing.md.
import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { launch } from './chromium.mjs';
import { open, watchedPage, whenDrawn } from './page.mjs';
import { ROOT, serveSources } from './serve.mjs';

const USAGE = `Usage: node scripts/shot.mjs DEMO|FILE.html[?query]... [--out FILE.png] [--size 960x600] [--ratio 1] [--dark]
  [--webgl] [--element SELECTOR] [--script FILE.mjs]`;

const { values: options, positionals: targets } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: 'string' },
    size: { type: 'string', default: '960x600' },
    ratio: { type: 'string', default: '1' },
    dark: { type: 'boolean' },
    webgl: { type: 'boolean' },
    element: { type: 'string' },
    script: { type: 'string' },
  },
});

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function locate(target) {
  const [path, query] = target.split(/(?=[?#])(.*)/);
  const candidates = [resolve(path), resolve(path, 'index.html'), join(ROOT, 'demo', path, 'index.html')];
  const file = candidates.find((each) => each.endsWith('.html') && each.startsWith(ROOT) && existsSync(each));
  if (!file) refuse(`"${path}" is neither a demo nor an HTML file inside the project.`);
  const name = basename(file) === 'index.html' ? basename(dirname(file)) : basename(file, '.html');
  return {
    name: name + (options.dark ? '-dark' : '') + (options.webgl ? '-webgl' : ''),
    path: `/${relative(ROOT, file).replaceAll(sep, '/')}${query ?? ''}`,
  };
}

const [width, height] = options.size.split('x').map(Number);
if (!targets.length || !(width > 0 && height > 0 && options.ratio > 0) || (options.out && targets.length > 1)) refuse(USAGE);
const pages = targets.map(locate);
const script = options.script && (await import(pathToFileURL(options.script))).default;

const [server, browser] = await Promise.all([serveSources(), launch({ machineFonts: true })]);
const context = await browser.newContext({
  viewport: { width, height },
  deviceScaleFactor: Number(options.ratio),
  colorScheme: options.dark ? 'dark' : 'light',
});
context.setDefaultTimeout(120_000);

for (const { name, path } of pages) {
  const { page, problems } = await watchedPage(context, server.url, options);
  page.on('console', (message) => message.type() === 'log' && console.log(message.text()));
  const save = async (file) => {
    await (options.element ? page.locator(options.element).first() : page).screenshot({ path: file });
    console.log(resolve(file));
  };
  const shot = (file) => whenDrawn(page).then(() => save(file));
  try {
    await open(page, server.url + path);
    await script?.(page, { shot });
    await whenDrawn(page);
  } catch (error) {
    problems.push(error.message);
  }
  await save(options.out ?? join(ROOT, 'shots', `${name}.png`));
  await page.close();
  for (const problem of [...new Set(problems)].slice(0, 10)) console.error(`${name}: ${problem}`);
  if (problems.length) process.exitCode = 1;
}
await Promise.all([browser.close(), server.close()]);
