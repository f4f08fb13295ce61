// Which parts are selected, hidden and isolated. Only those get a <d3-part>, so a large assembly stays light.
import { create } from './dom.js';

const GHOSTS = { isolate: 0, xray: true };

export class Parts extends EventTarget {
  selected = new Set();
  hidden = new Set();
  /** `isolate`, `xray` or nothing, and the parts that stay solid meanwhile. */
  mode = '';
  kept = new Set();
  #elements = new Map();

  constructor(model) {
    super();
    this.model = model;
  }

  get state() {
    return { hidden: [...this.hidden], mode: this.mode, kept: [...this.kept] };
  }

  /** A stored state may name parts that its file has since lost. */
  set state({ hidden = [], mode = '', kept = [] }) {
    const names = new Set(this.model.parts);
    const known = (list) => new Set(list).intersection(names);
    Object.assign(this, { selected: new Set(), hidden: known(hidden), mode, kept: known(kept) });
    this.#update();
  }

  get selectedElements() {
    return [...this.selected].map((name) => this.#elements.get(name));
  }

  /** With Ctrl, Command or Shift it is added to the selection, or taken from it. */
  select(name, { ctrlKey, metaKey, shiftKey } = {}) {
    if (!(ctrlKey || metaKey || shiftKey)) this.selected.clear();
    if (name && !this.selected.delete(name)) this.selected.add(name);
    this.#update();
  }

  toggleHidden(name) {
    if (!this.hidden.delete(name)) this.hidden.add(name);
    this.#update();
  }

  hideSelected() {
    this.hidden = this.hidden.union(this.selected);
    this.select();
  }

  toggleMode(mode) {
    if (this.selected.size || !this.mode) this.kept = this.selected;
    this.mode = this.mode === mode ? '' : mode;
    this.selected = new Set();
    this.#update();
  }

  showAll() {
    this.hidden.clear();
    this.mode = '';
    this.#update();
  }

  fit() {
    const solid = this.mode ? [...this.kept].map((name) => this.#elements.get(name)) : [];
    const targets = [this.selectedElements, solid, [this.model]].find((list) => list.length);
    this.model.scene.camera.fit(targets, { duration: 400 });
  }

  #update() {
    const solid = this.mode ? this.kept.union(this.selected) : new Set();
    const named = this.selected.union(this.hidden).union(solid);
    this.model.ghost = GHOSTS[this.mode] ?? null;
    for (const [name, element] of this.#elements) if (!named.has(name) && this.#elements.delete(name)) element.remove();
    for (const name of named) {
      if (!this.#elements.has(name)) this.#elements.set(name, this.model.appendChild(create('d3-part', { name })));
      Object.assign(this.#elements.get(name), {
        hidden: this.hidden.has(name),
        ghost: solid.has(name) ? false : null,
        outline: this.selected.has(name) ? 'var(--selected)' : null,
      });
    }
    this.dispatchEvent(new Event('change'));
  }
}
