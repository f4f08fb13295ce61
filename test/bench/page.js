// The page's side of the benchmark: sets a contender up, and runs its steps until the GPU has finished.
import { seededRandom } from './contenders/common.js';

const NOT_STEPS = ['mount', 'draw', 'figures', 'settle', 'showAll'];

/** For each device and WebGL context that the page has made, a function that waits for its work. */
const fences = new Map();

function afterCall(prototype, name, observe) {
  const original = prototype[name];
  prototype[name] = function (...values) {
    const result = original.apply(this, values);
    observe(result);
    return result;
  };
}

afterCall(GPUAdapter.prototype, 'requestDevice', async (request) => {
  const device = await request;
  device.addEventListener('uncapturederror', ({ error }) => console.error(error.message));
  fences.set(device, () => device.queue.onSubmittedWorkDone());
});
afterCall(HTMLCanvasElement.prototype, 'getContext', (gl) => {
  // Chromium's gl.finish() returns at once; reading a pixel does wait.
  if (gl?.readPixels) fences.set(gl, () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)));
});

const gpuIdle = () => Promise.all([...fences.values()].map((wait) => wait()));

const longTasks = [];
const taskObserver = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
taskObserver.observe({ type: 'longtask' });

let contender;

window.bench = {
  async prepare(name, who, count) {
    const { default: scene } = await import(`./scenes/${name}.js`);
    const data = await scene.data?.({ count, random: seededRandom() });
    contender = await scene.contenders[who]({ stage: document.getElementById('stage'), count, ...data });
    await gpuIdle();
    return Object.keys(contender).filter((key) => typeof contender[key] === 'function' && !NOT_STEPS.includes(key));
  },

  has: (name) => !!contender[name],

  figures: () => contender.figures?.(),

  async frame(step, frame, hasColumns) {
    // Work inside a DevTools call is not counted as a task, so a long mount would go unseen.
    await scheduler.yield();
    const start = performance.now();
    const result = await contender[step](frame);
    await contender.draw();
    await gpuIdle();
    const wall = performance.now() - start;
    const tasks = [...longTasks.splice(0), ...taskObserver.takeRecords()].filter(
      (task) => task.startTime + task.duration > start,
    );
    return { wall, longestTask: Math.max(0, ...tasks.map((task) => task.duration)), columns: hasColumns && result };
  },

  /** Asks about pixels scattered over the middle of the view, and draws nothing. */
  query(step, calls) {
    const random = seededRandom();
    let hits = 0;
    for (let call = 0; call < calls; call++) if (contender[step](160 + 320 * random(), 80 + 320 * random())) hits++;
    return { hits };
  },
};
