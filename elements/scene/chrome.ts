// The HTML over a scene's picture: its three named slots, and what they show by default.
const slotNamed = (name: string): HTMLSlotElement => Object.assign(document.createElement('slot'), { name });

export interface ChromeState {
  readonly loading: boolean;
  /** From 0 to 1, where it is known. */
  readonly progress?: number;
  readonly failure?: Error;
}

export class Chrome {
  readonly slots = ['overlay', 'loading', 'fallback'].map(slotNamed);
  readonly #bar = Object.assign(document.createElement('progress'), { part: 'progress', ariaLabel: 'Loading' });

  constructor() {
    this.slots[1].append(this.#bar);
  }

  show({ loading, progress, failure }: ChromeState): void {
    const [overlay, waiting, fallback] = this.slots;
    overlay.hidden = !!failure;
    waiting.hidden = !loading || !!failure;
    fallback.hidden = !failure;
    fallback.textContent = failure ? `This 3D scene cannot be shown. ${failure.message}` : '';
    if (progress === undefined) this.#bar.removeAttribute('value');
    else this.#bar.value = progress;
  }
}
