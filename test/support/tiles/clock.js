// Lets a test skip a wait. The clock never goes back, so this changes the page for good.
const timers = new Map();
let skipped = 0;

for (const clock of [performance, Date]) {
  const now = clock.now.bind(clock);
  clock.now = () => now() + skipped;
}

const [start, stop] = [setTimeout.bind(window), clearTimeout.bind(window)];

window.setTimeout = (callback, delay = 0, ...values) => {
  const run = () => {
    window.clearTimeout(id);
    callback(...values);
  };
  const id = start(run, delay);
  timers.set(id, { run, due: performance.now() + delay, current: id });
  return id;
};

window.clearTimeout = (id) => {
  stop(timers.get(id)?.current ?? id);
  timers.delete(id);
};

/** Moves the time on, and brings every timer that much nearer. */
export function skip(milliseconds) {
  skipped += milliseconds;
  for (const timer of timers.values()) {
    stop(timer.current);
    timer.current = start(timer.run, Math.ceil(timer.due - performance.now()));
  }
}
