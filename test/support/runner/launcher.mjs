// Opens each test file in a new page of one browser context, so that files share its HTTP and shader caches.
import { launch } from '../../../scripts/chromium.mjs';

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
  let starting;
  // Playwright's own viewport would fight setViewport() in the page.
  const start = async () => (await launch()).newContext({ viewport: null });
  return {
    name: 'Chromium',
    type: 'chromium',
    async startSession(id, url) {
      const context = await (starting ??= start());
      const page = await context.newPage();
      pages.set(id, page);
      page.on('console', printMessage);
      await exposeCommands(page, await context.newCDPSession(page));
      await page.goto(url, { waitUntil: 'commit' });
    },
    async stopSession(id) {
      await pages.get(id).close();
      pages.delete(id);
      return {};
    },
    isActive: (id) => pages.has(id),
    getBrowserUrl: (id) => pages.get(id).url(),
    stop: () =>
      starting?.then(
        (context) => context.browser().close(),
        () => {},
      ),
  };
}
