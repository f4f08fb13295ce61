// Runs before every test file.
import { Assertion } from 'chai';
import fc from 'fast-check';
import { resetBrowser, setViewport } from './browser.js';
import { startWatching, takeProblems } from './watch.js';

fc.configureGlobal({ seed: 1 });
startWatching();

window.__WTR_CONFIG__.testFrameworkConfig.rootHooks = {
  async beforeAll() {
    const [adapter] = await Promise.all([navigator.gpu.requestAdapter(), setViewport()]);
    if (!adapter) throw new Error('This browser has no WebGPU adapter.');
  },
  async afterEach() {
    await resetBrowser();
    const problems = await takeProblems();
    if (!problems.length) return;
    // A validation error is often why an assertion failed, so both are shown.
    const error = new Error([this.currentTest.err?.message, ...problems.slice(0, 5)].filter(Boolean).join('\n'));
    // Throwing from a hook would abandon the rest of the file.
    Object.assign(this.currentTest, { state: 'failed', err: error });
  },
  async afterAll() {
    const problems = await takeProblems();
    if (problems.length) throw new Error(problems.join('\n'));
  },
};

// The runner never finishes serialising a failed assertion that holds an element.
const printable = (value) =>
  value instanceof Node ? `<${value.localName}#${value.id}>` : Array.isArray(value) ? value.map(printable) : value;
const { assert } = Assertion.prototype;
Assertion.prototype.assert = function (...parts) {
  try {
    assert.apply(this, parts);
  } catch (error) {
    throw Object.assign(error, { actual: printable(error.actual), expected: printable(error.expected) });
  }
};
