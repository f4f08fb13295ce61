import { expect } from 'chai';
import { runJob } from '../../../src/models/decoders/job.js';
import { job as anywhere, whenWorkersEnd } from '../../support/job.js';

/** Without its `run`, the main thread cannot take it over, and spin for ever. */
const job = { url: anywhere.url };

const failureOf = (running) =>
  running.then(
    () => 'it ended',
    (error) => error.message,
  );

describe('a job in a worker', () => {
  it('sends messages, asks for files, takes its input without a copy, and ends', async () => {
    const [bytes, heard] = [Uint8Array.of(1, 2), []];
    const open = async (path) => (path === 'beside' ? Uint8Array.of(3) : Promise.reject(new Error('gone')));
    const output = await runJob(job, { order: 'echo', bytes }, { open, onMessage: (message) => heard.push(message) });
    expect([output, heard, bytes.length]).to.deep.equal([
      { bytes: Uint8Array.of(1, 2), beside: Uint8Array.of(3), lost: 'gone' },
      ['echo'],
      0,
    ]);
    await whenWorkersEnd();
  });

  it('is stopped by its signal, though it never yields', async () => {
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onMessage: () => cancel.abort(new Error('replaced')) };
    expect(await failureOf(runJob(job, { order: 'spin' }, options))).to.equal('replaced');
    await whenWorkersEnd();
  });

  it('fails if the worker dies, runs out of memory, or cannot start', async () => {
    for (const order of ['close', 'throw later'])
      expect(await failureOf(runJob(job, { order }, {}))).to.match(/its reader stopped/);
    expect(await failureOf(runJob(job, { order: 'abort' }, {}))).to.equal('its reader ran out of memory');
    expect(await failureOf(runJob({ url: `${origin}/package.json` }, {}, {}))).to.match(/package.json did not start/);
  });
});
