import { expect } from 'chai';
import { emulateMedia, screenshot, setPixelRatio } from './browser.js';
import { keyboard, mouse, pointIn, touch } from './input.js';
import { expectMessage, takeProblems } from './watch.js';

describe('test support', () => {
  let square;
  beforeEach(() => {
    square = document.body.appendChild(document.createElement('div'));
    square.style.cssText = 'width: 40px; height: 40px; margin: 10px; background: #4080c0; touch-action: none';
  });
  afterEach(() => square.remove());

  it('catches warnings, uncaught errors, validation errors and missing messages', async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    expectMessage('never said');
    const seen = expectMessage(/foreseen/);
    console.error('foreseen');
    console.warn('careful');
    reportError(new Error('thrown'));
    Promise.reject(new Error('rejected'));
    device.createBuffer({ size: 4, usage: 0 });
    const problems = await takeProblems();
    expect(seen).to.eql(['foreseen']);
    expect(problems).to.have.length(5);
    for (const text of ['careful', 'thrown', 'rejected', 'GPUValidationError', 'never said']) {
      expect(problems.join()).to.include(text);
    }
  });

  it('sends trusted mouse, wheel, touch and key events', async () => {
    const heard = [];
    const listening = new AbortController();
    for (const type of ['pointerdown', 'wheel', 'keydown']) {
      const hear = (event) => heard.push([type, event.pointerType ?? event.key ?? event.deltaY, event.isTrusted]);
      addEventListener(type, hear, { signal: listening.signal, passive: false });
    }
    await mouse.drag(pointIn(square), pointIn(square, 5, 5));
    await mouse.wheel(pointIn(square), 100);
    await touch.drag([pointIn(square)], [pointIn(square, 5, 5)]);
    await keyboard.press('a');
    listening.abort();
    expect(heard).to.eql([
      ['pointerdown', 'mouse', true],
      ['wheel', 100, true],
      ['pointerdown', 'touch', true],
      ['keydown', 'a', true],
    ]);
  });

  it('emulates pixel ratio and media, and reads the screen', async () => {
    await setPixelRatio(2);
    await emulateMedia({ 'prefers-color-scheme': 'dark' });
    expect(matchMedia('(prefers-color-scheme: dark)').matches).to.equal(true);
    const image = await screenshot(square);
    expect([image.width, image.at(0, 0), image.at(79, 79)]).to.eql([80, [64, 128, 192, 255], [64, 128, 192, 255]]);
  });

  it('puts the browser back after each test', () => {
    expect([innerWidth, devicePixelRatio, matchMedia('(prefers-color-scheme: dark)').matches]).to.eql([800, 1, false]);
  });
});
