// Opens a page as a user would, and waits until its scenes are drawn. Shared by screenshots and the demo test.

/** Runs in the page, before its own scripts. */
function logGpuErrors() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, descriptor);
    device.addEventListener('uncapturederror', (event) => {
      event.preventDefault();
      console.error(event.error.message);
    });
    return device;
  };
}

/** The same. It leaves the page as a browser does that has no WebGPU. */
function removeWebGpu() {
  delete Navigator.prototype.gpu;
  for (const name of Object.getOwnPropertyNames(window)) if (name.startsWith('GPU')) delete window[name];
}

/** A new page, and the live list of its warnings, errors, failed requests and attempts to reach another host. */
export async function watchedPage(context, origin, { webgl = false } = {}) {
  const page = await context.newPage();
  const problems = [];
  await page.addInitScript(webgl ? removeWebGpu : logGpuErrors);
  page.on('pageerror', (error) => problems.push(error.stack || error.message));
  page.on('console', (message) => {
    if (['warning', 'error'].includes(message.type())) problems.push(`${message.text()} (${message.location().url})`);
  });
  page.on('request', (request) => {
    if (request.url().startsWith('http') && !request.url().startsWith(origin)) problems.push(`Outside request: ${request.url()}`);
  });
  return { page, problems };
}

/** Resolves once every scene and view, in shadow roots too, has every change so far on its canvas. */
export const whenDrawn = (page) =>
  page.locator('d3-scene, d3-view').evaluateAll(async (scenes) => {
    await document.fonts.ready;
    await Promise.all(
      scenes.map((scene) => {
        if (!scene.whenRendered) throw new Error('<d3-scene> is not defined: the library did not load.');
        return scene.whenRendered();
      }),
    );
  });

export async function open(page, url) {
  await page.goto(url);
  // The load event does not wait for a module's top-level await, but importing the same module does.
  await page.evaluate(() => {
    const modules = [...document.querySelectorAll('script[type=module][src]')];
    return Promise.all(modules.map(({ src }) => import(src).then(() => {})));
  });
  await whenDrawn(page);
}
