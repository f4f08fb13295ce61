// While a camera's command button with `data-repeat` is held, its command repeats.
import { runButtonCommand } from '../camera/buttons.js';

const FIRST_REPEAT_MS = 300;
const REPEAT_MS = 60;

function pressed(event: PointerEvent): void {
  const button = event.composedPath().find((node) => node instanceof HTMLButtonElement);
  const camera = button?.commandForElement;
  if (event.button || !camera?.matches('d3-camera') || (button!.dataset.repeat ?? 'false') === 'false') return;
  repeatWhileHeld(button!, camera as HTMLElement);
}

function repeatWhileHeld(button: HTMLButtonElement, camera: HTMLElement): void {
  const hold = new AbortController();
  const { signal } = hold;
  const release = (): void => hold.abort();
  const repeat = (): void => {
    if (signal.aborted || !button.matches(':enabled') || !button.isConnected) return release();
    runButtonCommand(camera, button.command, button, { duration: 0 });
    setTimeout(repeat, REPEAT_MS);
  };
  setTimeout(repeat, FIRST_REPEAT_MS);
  for (const type of ['pointerup', 'pointercancel', 'pointerleave']) button.addEventListener(type, release, { signal });
  addEventListener('blur', release, { signal });
}

globalThis.addEventListener?.('pointerdown', pressed, true);
