// What a page says about a scene's controls.
import { type Binding, type Preset, PRESETS, readBindings } from '../../src/camera/bindings.js';
import { keyword } from '../../src/values/kinds.js';
import { reportError } from '../core/announce.js';
import type { SceneHost } from '../core/host.js';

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
    doc: 'With `focus`, the wheel zooms once the scene has focus, or with Ctrl, and otherwise scrolls the page.',
  },
};

export class ControlSettings {
  #own: Binding[] | null = null;
  readonly #host: SceneHost;

  constructor(
    host: SceneHost,
    readonly values: { readonly controls: Preset; readonly wheel: 'focus' | 'always' },
  ) {
    this.#host = host;
    this.configure();
  }

  /** Call when the preset or the bindings have changed. */
  configure(): void {
    this.#host.canvas.style.touchAction = this.table.length ? 'none' : '';
  }

  get table(): readonly Binding[] {
    return this.#own ?? PRESETS[this.values.controls];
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
      reportError(this.#host.scene, error);
    }
    this.configure();
  }
}
