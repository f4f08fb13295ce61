// `<button commandfor="cam" command="--zoom" value="1.25">`: the value is the arguments, and `data-*` the options.
import { wordsOf } from '../../src/camera/arguments.js';
import { COMMANDS } from '../../src/camera/commands.js';
import { reportError } from '../core/announce.js';

/** These take their value whole; the rest take one argument for each word. */
const ONE_ARGUMENT = ['rotate', 'zoomToRegion', 'fit', 'lookFrom', 'setView'];
const FIRST_REPEAT_MS = 300;
const REPEAT_MS = 60;

type Methods = Record<string, (...values: unknown[]) => Promise<void>>;

/** Ignores commands of other names, which are the page's own. */
export function runButtonCommand(camera: HTMLElement, command: string, button: Element | null, overrides?: object): void {
  const name = command.slice(2).replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  if (!Object.hasOwn(COMMANDS, name) && name !== 'setView' && name !== 'reset') return;
  const { value = '', dataset = {} } = (button ?? {}) as Partial<HTMLButtonElement>;
  const options = Object.entries(dataset).map(([key, text]) => [key, text === 'false' ? false : text || true]);
  const values = ONE_ARGUMENT.includes(name) ? [value.trim() || undefined] : wordsOf(value);
  const second = name === 'zoom' && values[1] ? { y: values.pop() } : {};
  const done = (camera as unknown as Methods)[name](...values, { ...Object.fromEntries(options), ...second, ...overrides });
  done.catch((error) => reportError(camera, error));
}

/** While a camera's button with `data-repeat` is held, its command repeats. */
function repeatWhileHeld(event: PointerEvent): void {
  const button = event.composedPath().find((node) => node instanceof HTMLButtonElement);
  const camera = button?.commandForElement;
  if (event.button || !button || !camera?.matches('d3-camera') || (button.dataset.repeat ?? 'false') === 'false') return;
  const hold = new AbortController();
  const { signal } = hold;
  const release = (): void => hold.abort();
  const repeat = (): void => {
    if (signal.aborted || !button.matches(':enabled') || !button.isConnected) return release();
    runButtonCommand(camera as HTMLElement, button.command, button, { duration: 0 });
    setTimeout(repeat, REPEAT_MS);
  };
  setTimeout(repeat, FIRST_REPEAT_MS);
  for (const type of ['pointerup', 'pointercancel', 'pointerleave']) button.addEventListener(type, release, { signal });
  addEventListener('blur', release, { signal });
}

globalThis.addEventListener?.('pointerdown', repeatWhileHeld, true);
