// The one way that tests, screenshots and the benchmark find and start a browser.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'chrome.exe'];
// Installers on macOS and Windows leave PATH alone.
const APPLICATIONS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

// Software WebGPU draws the same pixels on every machine. Without all three Vulkan and ANGLE flags, the device is lost at once.
const SOFTWARE_GPU = [
  '--use-webgpu-adapter=swiftshader',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];
const ALWAYS = [
  '--enable-unsafe-webgpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  // The browser's own tab strip is drawn even when headless. Pages' animations are not affected.
  '--animation-duration-scale=0',
];

const FONTCONFIG_FILE = fileURLToPath(new URL('../test/support/fonts.conf', import.meta.url));

export const NO_CHROME = `No Chrome or Chromium was found. Install one, or set CHROME_PATH to its executable:
  Debian          sudo apt-get install chromium
  Fedora          sudo dnf install chromium
  macOS           brew install --cask google-chrome
  anywhere else   https://www.google.com/chrome/`;

/** The browser's executable, or undefined. */
export function findChrome() {
  const { CHROME_PATH, PATH = '' } = process.env;
  if (CHROME_PATH && !existsSync(CHROME_PATH)) throw new Error(`CHROME_PATH is "${CHROME_PATH}", which does not exist.`);
  const onPath = PATH.split(delimiter).flatMap((folder) => COMMANDS.map((command) => join(folder, command)));
  return CHROME_PATH || [...onPath, ...APPLICATIONS].find((file) => existsSync(file));
}

/** Starts the browser, on software WebGPU unless `hardware` is set, and with the tests' fonts unless `machineFonts` is. Other options go to Playwright. */
export function launch({ hardware = false, machineFonts = false, ...options } = {}) {
  const executablePath = findChrome();
  if (!executablePath) throw new Error(NO_CHROME);
  return chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid?.() !== 0,
    args: hardware ? [...ALWAYS, '--enable-gpu'] : [...ALWAYS, ...SOFTWARE_GPU],
    env: machineFonts ? undefined : { ...process.env, FONTCONFIG_FILE },
    ...options,
  });
}

/** A context for many pages in turn. A blank one keeps its window open, as a new window costs half a second. */
export async function lastingContext(browser, options) {
  const context = await browser.newContext(options);
  await context.newPage();
  return context;
}
