// A view's `controls`, `wheel` and `bindings`.
import { type Binding, type Preset, PRESETS, readBindings } from '../../src/camera/bindings.js';
import { keyword } from '../../src/values/kinds.js';
import { reportError } from '../core/announce.js';

export const controlAttributes = {
  controls: {
    kind: keyword('orbit', 'cad', 'map', 'walk', 'presenter', 'none'),
    initial: 'orbit',
    dirties: 0,
    doc: 'How the pointer and the keys move the camera.',
  },
  wheel: {
    kind: keyword('focus', 'always'),
    initial: 'focus',
    dirties: 0,
    doc: 'With `focus`, the wheel and a vertical swipe scroll the page until the scene has focus. Ctrl+wheel always zooms.',
  },
};

export class ControlSettings {
  #own: Binding[] | null = null;
  /** A simulated DOM, as in a unit test, has none. */
  readonly #states?: CustomStateSet;

  constructor(
    readonly element: HTMLElement,
    readonly parsed: { readonly controls: Preset; readonly wheel: 'focus' | 'always' },
  ) {
    this.#states = element.attachInternals?.().states;
    this.configure();
  }

  /** Sets the states by which the scene's style sheet chooses a `touch-action`. Call when a setting has changed. */
  configure(): void {
    this.#states?.clear();
    if (this.table.length) this.#states?.add(this.parsed.wheel === 'always' ? 'touch-always' : 'touch-on-focus');
  }

  get table(): readonly Binding[] {
    return this.#own ?? PRESETS[this.parsed.controls];
  }

  /** A copy: a table takes effect by being written. */
  get bindings(): Binding[] {
    return this.table.map((binding) => ({ ...binding }));
  }

  set bindings(table: readonly Binding[] | null | undefined) {
    this.#own = null;
    try {
      if (table) this.#own = readBindings(table);
    } catch (error) {
      reportError(this.element, error);
    }
    this.configure();
  }
}
