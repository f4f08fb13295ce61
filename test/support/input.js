// Real input, through the browser. Points are `[x, y]` in the viewport's CSS pixels. What a test leaves held is released.
import { afterTest, cdp, command, nextFrame } from './browser.js';

/** The viewport point at `x, y` from an element's corner; by default, its centre. */
export function pointIn(element, x, y) {
  const box = element.getBoundingClientRect();
  return [box.x + (x ?? box.width / 2), box.y + (y ?? box.height / 2)];
}

/** Keys have Playwright's names: `a`, `ArrowLeft`, `Shift`, `Control`, and for `press` also `Shift+ArrowUp`. */
export const keyboard = {
  press: (key) => command('keyboard', 'press', key),
  type: (text) => command('keyboard', 'type', text),
  down(key) {
    afterTest(`key ${key}`, () => keyboard.up(key));
    return command('keyboard', 'down', key);
  },
  up(key) {
    afterTest(`key ${key}`);
    return command('keyboard', 'up', key);
  },
  /** Runs `action` with these keys down. */
  async holding(keys, action) {
    for (const key of keys) await keyboard.down(key);
    await action();
    for (const key of keys) await keyboard.up(key);
  },
};

/** Buttons are `left`, `middle` and `right`. */
export const mouse = {
  move([x, y], { steps = 1 } = {}) {
    afterTest(mouse, () => command('mouse', 'move', -1, -1));
    return command('mouse', 'move', x, y, { steps });
  },
  down(button = 'left') {
    afterTest(`button ${button}`, () => mouse.up(button));
    return command('mouse', 'down', { button });
  },
  up(button = 'left') {
    afterTest(`button ${button}`);
    return command('mouse', 'up', { button });
  },
  async click(point, { button = 'left', clickCount = 1 } = {}) {
    await mouse.move(point);
    await command('mouse', 'click', ...point, { button, clickCount });
  },
  drag: (from, to, { buttons = ['left'], keys = [], steps = 4 } = {}) =>
    keyboard.holding(keys, async () => {
      await mouse.move(from);
      for (const button of buttons) await mouse.down(button);
      await mouse.move(to, { steps });
      for (const button of buttons) await mouse.up(button);
    }),
  wheel: (point, deltaY, { deltaX = 0, keys = [] } = {}) =>
    keyboard.holding(keys, async () => {
      await mouse.move(point);
      await command('mouse', 'wheel', deltaX, deltaY);
      await nextFrame();
    }),
};

async function sendTouch(type, points) {
  await cdp('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
  afterTest(touch, points.length ? touch.cancel : undefined);
  await nextFrame();
}

/** Each call lists a point for every finger that is down. */
export const touch = {
  start: (...points) => sendTouch('touchStart', points),
  move: (...points) => sendTouch('touchMove', points),
  end: () => sendTouch('touchEnd', []),
  cancel: () => sendTouch('touchCancel', []),
  /** Slides each finger from its point in `from` to its point in `to`. */
  async drag(from, to, { steps = 4 } = {}) {
    await touch.start(...from);
    for (let step = 1; step <= steps; step++) {
      const along = (point, finger) => point.map((start, axis) => start + ((to[finger][axis] - start) * step) / steps);
      await touch.move(...from.map(along));
    }
    await touch.end();
  },
};
