// Collects whatever goes wrong beside a test's own assertions: warnings, errors, rejections and WebGPU errors.
const problems = [];
const expected = [];
const liveDevices = new Set();

const matches = (pattern, text) => (typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text));

function record(source, text) {
  const expectation = expected.find(({ pattern }) => matches(pattern, text));
  if (expectation) expectation.seen.push(text);
  else problems.push(`${source}: ${text}`);
}

/**
 * Requires a warning or error that holds this text, or matches this RegExp, before the test ends. Call it first.
 * Returns a live list of the messages that matched.
 */
export function expectMessage(pattern) {
  expected.push({ pattern, seen: [] });
  return expected.at(-1).seen;
}

/** What has gone wrong since the last call. */
export async function takeProblems() {
  // WebGPU reports errors in order with its other replies, so after this round trip none is still on its way.
  await Promise.allSettled([...liveDevices].map((device) => device.queue.onSubmittedWorkDone()));
  // Unhandled rejections are announced in a task of their own.
  await scheduler.postTask(() => {}, { priority: 'background' });
  const missing = expected.splice(0).filter(({ seen }) => !seen.length);
  return [...new Set(problems.splice(0)), ...missing.map(({ pattern }) => `Expected a message matching ${pattern}`)];
}

/** The devices that the page has asked for and not lost; `destroy()` one to test device loss. */
export const devices = () => [...liveDevices];

export function startWatching() {
  for (const level of ['warn', 'error']) {
    console[level] = (...parts) => {
      record(`console.${level}`, parts.map(String).join(' '));
      // This is how the runner says why a test file failed to load, and then no test runs to report it.
      if (parts[0] instanceof Error) console.log(parts[0].stack);
    };
  }
  // Stopped here, because Mocha's own handlers abandon the running test and cannot be told to expect an error.
  addEventListener('error', (event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    record('Uncaught', event.error?.stack ?? event.message);
  });
  addEventListener('unhandledrejection', (event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    record('Unhandled rejection', event.reason?.stack ?? String(event.reason));
  });
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener('uncapturederror', (event) => {
      event.preventDefault();
      record(event.error.constructor.name, event.error.message);
    });
    liveDevices.add(device);
    device.lost.then(() => liveDevices.delete(device));
    return device;
  };
}
