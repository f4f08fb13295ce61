// A job that does what it is told.
import { defineJob } from '../../src/models/decoders/serve.js';

export const job = defineJob(import.meta.url, async ({ order, bytes }, { send, open }) => {
  send(order);
  if (order === 'echo') return { bytes, beside: await open('beside'), lost: await open('lost').catch((error) => error.message) };
  if (order === 'abort') throw new WebAssembly.RuntimeError('Aborted(OOM)');
  if (order === 'close') close();
  if (order === 'throw later') setTimeout(() => null.field);
  while (order === 'spin');
  return new Promise(() => {});
});

/** Each worker holds a lock for as long as it lives. */
export async function whenWorkersEnd() {
  for (const { name } of (await navigator.locks.query()).held) await navigator.locks.request(name, () => {});
}
