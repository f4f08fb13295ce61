// `<button commandfor="cam" command="--zoom" value="1.25">`: the value is the arguments, and `data-*` the options.
import { wordsOf } from '../../src/camera/arguments.js';
import { COMMANDS } from '../../src/camera/commands.js';
import { reportError } from '../core/announce.js';

/** These take their value whole; the rest take one argument for each word. */
const ONE_ARGUMENT = ['rotate', 'zoomToRegion', 'fit', 'lookFrom', 'setView'];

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
