// Times one contender on one scene, through the DevTools protocol.
import { join } from 'node:path';
import { decode } from 'fast-png';
import { percentDiffering } from './difference.js';
import { DIFFERING, median, printProfile } from './report.mjs';

const WARM_UP_FRAMES = 2;
const STEPS = {
  mount: { once: true, wall: true },
  settle: { once: true, wall: true, longestTask: true },
  orbit: { wall: true },
  pick: { calls: 1000 },
  pickMoved: { calls: 1000, after: 'setAll' },
};

async function connect(browser, url, who) {
  const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
  await page.route(
    (target) => target.protocol.startsWith('http') && target.origin !== url,
    (route) => route.abort(),
  );
  page.on('pageerror', (error) => console.error(`${who}: ${error.message}`));
  page.on('console', (message) => message.type() === 'error' && console.error(`${who}: ${message.text()}`));
  await page.goto(url);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  return {
    page,
    devtools,
    /** Calls page.js directly: Playwright's `evaluate` would add its own work to every frame. */
    async call(name, ...values) {
      const expression = `bench.${name}(...${JSON.stringify(values)})`;
      const reply = await devtools.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true });
      if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
      return reply.result.value;
    },
    async cpuMs() {
      const { metrics } = await devtools.send('Performance.getMetrics');
      return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
    },
    async heapBytes() {
      await devtools.send('HeapProfiler.collectGarbage');
      const { usedSize, embedderHeapUsedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
      return usedSize + embedderHeapUsedSize + backingStorageSize;
    },
  };
}

/** A row of the table: column names to numbers. */
export async function measure(browser, url, { scene, who, count, frames, steps, shots, profile }) {
  const { page, devtools, call, cpuMs, heapBytes } = await connect(browser, url, who);
  const row = {};
  let frame = 0;

  const shoot = (suffix) => page.screenshot({ path: shots && join(shots, `${scene.name}-${who}${suffix}.png`), timeout: 0 });

  async function timeStep(name) {
    const { once, calls, after, wall, longestTask, columns, shot } = { ...STEPS[name], ...scene.steps?.[name] };
    const time = async () => {
      if (after) await call('frame', after, ++frame);
      const before = await cpuMs();
      const result = await (calls ? call('query', name, calls) : call('frame', name, ++frame, columns));
      return { ...result, cpu: (await cpuMs()) - before };
    };
    const single = once || calls;
    for (let round = 0; !single && round < WARM_UP_FRAMES; round++) await time();
    const profiled = profile?.split(',').includes(name);
    if (profiled) {
      await devtools.send('Profiler.enable');
      await devtools.send('Profiler.setSamplingInterval', { interval: 200 });
      await devtools.send('Profiler.start');
    }
    const runs = [];
    while (runs.length < (single ? 1 : frames)) runs.push(await time());
    if (profiled) printProfile(`${who}, ${name}`, (await devtools.send('Profiler.stop')).profile, runs.length);
    if (shot && shots) await shoot(`-${name}`);
    // Such a step is there for what it reports, and much of its own time goes to that.
    if (!columns) row[name] = median(runs.map((run) => run.cpu)) / (calls ?? 1);
    if (wall) row[`${name} wall`] = median(runs.map((run) => run.wall));
    if (longestTask) row[`${name} task`] = Math.max(...runs.map((run) => run.longestTask));
    if (calls) row[`${name} hits`] = runs[0].hits;
    if (columns) for (const [column, value] of Object.entries(runs[0].columns)) row[`${name} ${column}`] = value;
  }

  const offered = await call('prepare', scene.name, who, count);
  const known = ['mount', ...offered];
  if (profile?.split(',').some((name) => !known.includes(name))) throw new Error(`its steps are ${known.join(', ')}.`);
  const empty = await heapBytes();
  await timeStep('mount');
  if (await call('has', 'settle')) await timeStep('settle');
  row['bytes/item'] = ((await heapBytes()) - empty) / count;
  if (shots) await shoot('');
  Object.assign(row, await call('figures'));
  // The same order for every contender, so that each step finds the scene in the same state.
  for (const name of new Set([...Object.keys({ ...STEPS, ...scene.steps }), ...offered.toSorted()])) {
    if (offered.includes(name) && (steps?.includes(name) ?? true)) await timeStep(name);
  }
  if (await call('has', 'showAll')) {
    const less = decode(await shoot('-last'));
    await call('frame', 'showAll', frame);
    row[DIFFERING] = percentDiffering(less.data, decode(await shoot('-last-full')).data, less.channels);
  }
  return row;
}
