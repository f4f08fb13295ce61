#!/usr/bin/env node
// Runs the browser tests beside the Node tests, and counts both. Arguments are test files or folders; the default is all.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from 'node:test';
import { spec } from 'node:test/reporters';
import { findChrome, NO_CHROME } from './chromium.mjs';

/** Software WebGPU compiles a device's shaders on one thread, and that is most of the work, so each core gets a test file. */
const LANES = Math.min(availableParallelism(), 4);

const total = { passed: 0, failed: 0 };

function installChrome() {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return;
  console.log('Installing Chromium with apt-get.');
  execFileSync('bash', ['scripts/apt-install.sh'], { stdio: 'inherit' });
}

/** It leaves one lane free until `beside` ends. */
async function runInBrowser(files, beside) {
  const runner = fork('node_modules/@web/test-runner/dist/bin.js', files, { stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
  // A runner that has ended needs no lanes, and its status tells how it went.
  const addLane = () => runner.send('lane', () => {});
  for (let lanes = 1; lanes < LANES - 1; lanes++) addLane();
  if (LANES > 1) void Promise.allSettled([beside]).then(addLane);
  let output = '';
  runner.stdout
    .on('data', (chunk) => {
      output += chunk;
    })
    .pipe(process.stdout);
  const [status] = await once(runner, 'close');
  const [, passed = 0, failed = 1] = [...output.matchAll(/(\d+) passed, (\d+) failed/g)].at(-1) ?? [];
  total.passed += Number(passed);
  total.failed += Number(failed) || Number(status !== 0);
}

/** Returns its report, which would otherwise be mixed into the browser's. */
async function runInNode(files) {
  const events = run({ files, concurrency: 1, timeout: 600_000 });
  events.on('test:pass', ({ details, skip, todo }) => details.type === 'suite' || total[skip || todo ? 'failed' : 'passed']++);
  events.on('test:fail', ({ details }) => details.error.failureType === 'subtestsFailed' || total.failed++);
  return (await events.compose(new spec()).toArray()).join('');
}

/** The app's tests run under vitest, from the package test. */
const NOT_OURS = /^(node_modules|app)$/;

const filesIn = (path) =>
  statSync(path).isFile() ? [path] : readdirSync(path).flatMap((name) => (NOT_OURS.test(name) ? [] : filesIn(join(path, name))));

const importsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^import '(.*)';/gm)].map(([, path]) => join(dirname(page), path));

/** A page of test/pages stands in for the files that it imports, which then share a device and its compiled shaders. */
function inPages(files) {
  const pages = filesIn('test/pages').filter((page) => importsOf(page).every((file) => files.includes(file)));
  const shared = pages.flatMap(importsOf);
  return [...pages, ...files.filter((file) => !shared.includes(file))];
}

if (!findChrome()) installChrome();
if (!findChrome()) {
  console.error(NO_CHROME);
  process.exit(1);
}
const paths = process.argv.length > 2 ? process.argv.slice(2) : ['test'];
const files = paths.flatMap(filesIn).filter((file) => file.endsWith('.test.js'));
const inNode = files.filter((file) => file.endsWith('.node.test.js'));
const inBrowser = inPages(files.filter((file) => !inNode.includes(file)));
const nodeRun = inNode.length ? runInNode(inNode) : '';
const [report] = await Promise.all([nodeRun, inBrowser.length && runInBrowser(inBrowser, nodeRun)]);
process.stdout.write(report);
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed || !total.passed ? 1 : 0;
