// Whatever is added and removed many times leaves the page as it was.
// For a long run: VITE_LEAK_ROUNDS=200 npx wtr test/elements/leaks.test.js
import { expect } from 'chai';
import { cdp, heapBytes, nextFrame, spy } from '../support/browser.js';
import { everyKind, everyOtherKind } from '../support/kinds.js';
import { fixture, FRONT, mount } from '../support/scene.js';
import { TAGS } from '../support/trials.js';
import { devices } from '../support/watch.js';

const ROUNDS = Number(import.meta.env.VITE_LEAK_ROUNDS ?? 8);
/** The engine compiles about 3 MB of code over the first few hundred rounds. */
const WARM_UP = Number(import.meta.env.VITE_LEAK_ROUNDS ?? 8);
const SMALL = { width: 32, height: 32, attributes: 'no-antialias highlight' };
/** Compiled code and the engine's caches grow by this much whatever is done. One scene that is kept holds far more. */
const HEAP_SLACK = 1_500_000;

const markup = (round) =>
  everyKind({
    'd3-particles': { paused: 'false' },
    'd3-model': { animation: 'wave' },
    'd3-text': { text: `Tank ${round}` },
    'd3-group': { color: `var(--round-${round}, red)` },
  });

/** Counts apart from the library's own books. Returns a function that says what the page holds now. */
function startCounting() {
  const onGpu = new Set();
  for (const name of ['createBuffer', 'createTexture']) spy(GPUDevice.prototype, name, (_, made) => onGpu.add(made));
  for (const { prototype } of [GPUBuffer, GPUTexture]) spy(prototype, 'destroy', (made) => onGpu.delete(made));
  const observing = new Map();
  for (const { prototype } of [ResizeObserver, IntersectionObserver]) {
    spy(prototype, 'observe', (observer, _, target) => observing.set(observer, new Set(observing.get(observer)).add(target)));
    spy(prototype, 'unobserve', (observer, _, target) => {
      observing.get(observer)?.delete(target);
      if (!observing.get(observer)?.size) observing.delete(observer);
    });
    spy(prototype, 'disconnect', (observer) => observing.delete(observer));
  }
  return async () => {
    // Until the device has caught up, the promises that wait for it hold their scenes.
    await Promise.all(devices().map(({ queue }) => queue.onSubmittedWorkDone()));
    // Shared images are let go in a task of their own, and what one collection frees may free more in the next.
    for (let turn = 0; turn < 2; turn++) await nextFrame().then(heapBytes);
    const { nodes, jsEventListeners } = await cdp('Memory.getDOMCounters');
    return { onGpu: onGpu.size, observers: observing.size, nodes, listeners: jsEventListeners, heap: await heapBytes() };
  };
}

/** `settle` runs before each count. */
async function expectNoGrowth(round, more = () => ({}), settle = async () => {}) {
  const holdings = startCounting();
  const after = async (from, to) => {
    for (let index = from; index < to; index++) await round(index, index % 2 === 0);
    await settle();
    return { ...(await holdings()), ...more() };
  };
  const { heap: heapBefore, ...before } = await after(0, WARM_UP);
  const { heap, ...now } = await after(WARM_UP, WARM_UP + ROUNDS);
  if (import.meta.env.VITE_LEAK_ROUNDS) console.log(JSON.stringify({ before, now, heapGrowth: heap - heapBefore }));
  expect(now).to.deep.equal(before);
  expect(heap - heapBefore).to.be.below(HEAP_SLACK);
  return now;
}

describe('adding and removing, half of the time while loading', function () {
  this.timeout(60_000 + ROUNDS * 2000);

  it('goes through every tag', () => {
    expect(TAGS.filter((tag) => !(markup(0) + everyOtherKind()).includes(`<${tag}`))).to.deep.equal(['d3-scene']);
  });

  it('every kind leaves its scene as it was', async () => {
    const scene = await mount(FRONT, SMALL);
    const round = async (index, early) => {
      scene.insertAdjacentHTML('beforeend', markup(index));
      await (early ? Promise.resolve() : scene.whenRendered());
      scene.pick(16, 16);
      while (scene.childElementCount > 1) scene.lastChild.remove();
      await scene.whenRendered();
    };
    // Not `stats`, which is of the last frame, when buffers may still have been waiting to be read back.
    await expectNoGrowth(round, () => ({ bytes: scene.frameLoop.renderer.resources.bytes, rows: scene.sceneHost.store.size }));
  });

  it('whole scenes leaves nothing on the GPU', async () => {
    const page = fixture();
    let uncollected = 0;
    const registry = new FinalizationRegistry(() => uncollected--);
    // The browser may hold a removed scene for a moment. One that is held for good makes this time out.
    const allCollected = async () => {
      while (uncollected) await nextFrame().then(heapBytes);
    };
    const round = async (index, early) => {
      page.innerHTML = `<d3-scene ${SMALL.attributes} style="width:32px;height:32px">${FRONT}${markup(index)}${everyOtherKind()}</d3-scene>`;
      await (early ? Promise.resolve() : page.firstChild.whenRendered());
      registry.register(page.firstChild, ++uncollected);
      page.firstChild.pick(16, 16);
      page.replaceChildren();
    };
    expect(await expectNoGrowth(round, undefined, allCollected)).to.include({ onGpu: 0, observers: 0 });
  });
});

it('labels that never repeat leave their scene as it was', async function () {
  this.timeout(60_000 + ROUNDS * 2000);
  const scene = await mount(FRONT + '<d3-text></d3-text>'.repeat(300), SMALL);
  await expectNoGrowth(async (index) => {
    scene.querySelectorAll('d3-text').forEach((label, at) => (label.textContent = 1e6 + index * 300 + at));
    await scene.whenRendered();
  });
});
