// A gizmo's handles for the keyboard and screen readers: an unseen spin button for each, in the scene's shadow tree.
import type { Handle } from '../../../src/tools/gizmo/handle.js';
import type { SceneHost } from '../../core/host.js';

/** A dot or a square moves several ways, which Tab reaches one by one. */
const isTabStop = ({ shape }: Handle): boolean => shape !== 'dot' && shape !== 'square';

export class HandleFields {
  readonly #group = Object.assign(document.createElement('div'), { role: 'group' });
  readonly #fields = new Map<string, HTMLElement>();

  constructor(
    readonly host: SceneHost,
    onKey: (event: KeyboardEvent) => void,
  ) {
    const group = this.#group;
    Object.assign(group.style, { position: 'absolute', top: '0', clipPath: 'inset(50%)' });
    group.addEventListener('keydown', onKey);
    for (const type of ['focusin', 'focusout']) group.addEventListener(type, () => host.requestFrame());
    host.probes.container.append(group);
  }

  /** `textOf` gives a handle's value in words. */
  show(label: string, handles: readonly Handle[], textOf: (handle: Handle) => string): void {
    const group = this.#group;
    if (group.ariaLabel !== label) group.ariaLabel = label;
    for (const [name, field] of this.#fields) {
      if (handles.some((handle) => handle.name === name)) continue;
      if (field.matches(':focus')) this.host.canvas.focus({ preventScroll: true });
      field.remove();
      this.#fields.delete(name);
    }
    if (group.hidden === !!handles.length) group.hidden = !handles.length;
    for (const handle of handles) {
      const field = this.#fields.get(handle.name) ?? this.#add(handle);
      const [ariaValueNow, ariaValueText] = [`${handle.value}`, textOf(handle)];
      if (field.ariaValueNow !== ariaValueNow) Object.assign(field, { ariaValueNow, ariaValueText });
    }
  }

  #add(handle: Handle): HTMLElement {
    const field = this.#group.appendChild(document.createElement('div'));
    this.#fields.set(handle.name, field);
    return Object.assign(field, { role: 'spinbutton', ariaLabel: handle.name, tabIndex: isTabStop(handle) ? 0 : -1 });
  }

  /** The name of the handle whose field matches `:focus`, or `:focus-visible`. */
  matching(selector: string): string | undefined {
    return this.#group.querySelector(selector)?.ariaLabel ?? undefined;
  }

  focus(name: string): void {
    this.#fields.get(name)?.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
  }

  destroy(): void {
    this.#group.remove();
  }
}
