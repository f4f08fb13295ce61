// Opens each test file in a new page. Files that run at the same time are in separate browsers, so that none takes another's focus.
import { lastingContext, launch } from '../../../scripts/chromium.mjs';

/** What test/support/browser.js may ask of the browser. */
function exposeCommands(page, devtools) {
  const commands = {
    cdp: (method, parameters) => devtools.send(method, parameters),
    mouse: (method, ...rest) => page.mouse[method](...rest),
    keyboard: (method, ...rest) => page.keyboard[method](...rest),
  };
  return page.exposeFunction('browserCommand', (name, ...rest) => commands[name](...rest));
}

/** The browser's own messages, such as a 404, have no arguments and need their URL. */
const printMessage = (message) => console.log('    ', message.text(), message.args().length ? '' : message.location().url);

export function createLauncher() {
  const pages = new Map();
  const startTimes = new Map();
  const contexts = [];
  const idle = [];
  /** Files that wait for a lane, and how many lanes have no file. */
  const waiting = [];
  let free = 0;
  const addLane = () => (waiting.length ? waiting.shift()() : free++);
  function startBrowser() {
    // Playwright's own viewport would fight setViewport() in the page.
    contexts.push(launch().then((browser) => lastingContext(browser, { viewport: null })));
    return contexts.at(-1);
  }
  return {
    name: 'Chromium',
    type: 'chromium',
    addLane,
    async startSession(id, url) {
      if (free) free--;
      else await new Promise((resolve) => waiting.push(resolve));
      startTimes.set(id, Date.now());
      const context = idle.pop() ?? (await startBrowser());
      const page = await context.newPage();
      pages.set(id, page);
      page.on('console', printMessage);
      await exposeCommands(page, await context.newCDPSession(page));
      await page.goto(url, { waitUntil: 'commit' });
    },
    async stopSession(id) {
      const page = pages.get(id);
      await page.close();
      pages.delete(id);
      idle.push(page.context());
      addLane();
      return {};
    },
    secondsOf: (id) => (Date.now() - startTimes.get(id)) / 1000,
    isActive: (id) => pages.has(id),
    getBrowserUrl: (id) => pages.get(id).url(),
    stop: () => Promise.allSettled(contexts.map(async (context) => (await context).browser().close())),
  };
}
