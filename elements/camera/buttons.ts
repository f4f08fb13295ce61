// `<button commandfor="cam" command="--zoom" value="1.25">`: the value is the arguments, and `data-*` the options.
import { wordsOf } from '../../src/camera/arguments.js';
import { COMMANDS } from '../../src/camera/commands.js';
import { reportError } from '../core/announce.js';

const FIRST_REPEAT_MS = 300;
const REPEAT_MS = 60;

/** These take their value whole; the rest take one argument for each word. */
const ONE_ARGUMENT = ['rotate', 'zoomToRegion', 'fit', 'lookFrom', 'setView'];

type Methods = Record<string, (...values: unknown[]) => Promise<void>>;

/** Commands of other names are the page's own. */
export function obey(camera: HTMLElement, command: string, button: Element | null, overrides?: object): void {
  const name = command.slice(2).replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  if (!Object.hasOwn(COMMANDS, name) && name !== 'setView' && name !== 'reset') return;
  const { value = '', dataset = {} } = (button ?? {}) as Partial<HTMLButtonElement>;
  const options = Object.entries(dataset).map(([key, text]) => [key, text === 'false' ? false : text || true]);
  const values = ONE_ARGUMENT.includes(name) ? [value.trim() || undefined] : wordsOf(value);
  const second = name === 'zoom' && values[1] ? { y: values.pop() } : {};
  (camera as unknown as Methods)[name](...values, { ...Object.fromEntries(options), ...second, ...overrides })
    .catch((error) => reportError(camera, error));
}

/** While a button with `data-repeat` is held, its command repeats. */
export function repeatHeldButtons(camera: HTMLElement, signal: AbortSignal): void {
  const pressed = (event: PointerEvent): void => {
    const button = event.composedPath().find((node) => node instanceof HTMLButtonElement);
    if (event.button || button?.commandForElement !== camera || (button.dataset.repeat ?? 'false') === 'false') return;
    const hold = new AbortController();
    const held = AbortSignal.any([signal, hold.signal]);
    const repeat = (): void => {
      if (held.aborted || !button.matches(':enabled') || !button.isConnected) return hold.abort();
      obey(camera, button.command, button, { duration: 0 });
      setTimeout(repeat, REPEAT_MS);
    };
    setTimeout(repeat, FIRST_REPEAT_MS);
    const endOn = (target: EventTarget, type: string): void =>
      target.addEventListener(type, () => hold.abort(), { signal: held });
    for (const type of ['pointerup', 'pointercancel', 'pointerleave']) endOn(button, type);
    endOn(window, 'blur');
  };
  camera.ownerDocument.addEventListener('pointerdown', pressed, { capture: true, signal });
}
