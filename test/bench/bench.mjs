#!/usr/bin/env node
// Runs each scene in this library and in its peers, and prints the ratios. See docs/contributing.md.
import { readdirSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { temporaryBuild } from '../../scripts/build.mjs';
import { launch } from '../../scripts/chromium.mjs';
import { measure } from './measure.mjs';
import { judge, OURS, printTable } from './report.mjs';
import { serveBench } from './server.mjs';

const TEXT_OPTIONS = ['scene', 'count', 'who', 'steps', 'json', 'shots', 'profile'];
const { values: options } = parseArgs({
  options: {
    ...Object.fromEntries(TEXT_OPTIONS.map((name) => [name, { type: 'string' }])),
    frames: { type: 'string', default: '7' },
    hardware: { type: 'boolean' },
  },
});

function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** The names that an option lists, or all of `known`. */
function choose(option, known) {
  const chosen = options[option]?.split(',') ?? known;
  const unknown = chosen.find((name) => !known.includes(name));
  if (unknown !== undefined) refuse(`--${option} takes ${known.join(', ')}; not "${unknown}".`);
  return chosen;
}

const wholeNumber = (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : refuse(`"${text}" is not a positive whole number.`));

const files = readdirSync(new URL('scenes', import.meta.url)).filter((file) => file.endsWith('.js'));
const scenes = await Promise.all(
  choose(
    'scene',
    files.map((file) => basename(file, '.js')),
  ).map(async (name) => ({ ...(await import(`./scenes/${name}.js`)).default, name })),
);
if (options.profile) options.who ??= OURS;
const entrants = choose('who', [...new Set(scenes.flatMap((scene) => Object.keys(scene.contenders)))]);
const counts = options.count?.split(',').map(wholeNumber);
const settings = { ...options, frames: wholeNumber(options.frames), steps: (options.steps ?? options.profile)?.split(',') };
const dist = entrants.some((who) => who.startsWith(OURS)) ? await temporaryBuild({ minify: !options.profile }) : undefined;

async function race(scene, count) {
  const rows = {};
  for (const who of Object.keys(scene.contenders).filter((name) => entrants.includes(name))) {
    // A browser each, so that none inherits another's heap or shader cache.
    const browser = await launch({ hardware: options.hardware });
    let server;
    try {
      server = await serveBench({
        dist,
        imports: scene.imports,
        files: scene.files,
        generated: scene.generated?.({ count }),
        packages: scene.packages?.[who],
        minified: scene.minified?.[who],
      });
      rows[who] = await measure(browser, server.url, { ...settings, scene, who, count });
    } catch (error) {
      console.error(`${who} did not finish ${scene.name}: ${error.message}`);
      process.exitCode = 1;
    }
    await Promise.all([browser.close(), server?.close()]);
  }
  return rows;
}

console.log(
  `640x480, 4x MSAA, ${options.hardware ? "this machine's GPU" : 'software WebGPU'}.`,
  'Main-thread CPU ms; "wall" is ms until the GPU has finished.',
);
const results = [];
for (const scene of scenes) {
  for (const count of counts ?? [scene.count]) {
    const rows = await race(scene, count);
    const result = { scene: scene.name, count, rows, ...judge(scene, count, rows) };
    printTable(result);
    results.push(result);
    if (options.json) writeFileSync(options.json, JSON.stringify(results, null, 2));
  }
}
