// Named views, kept in the browser for each file.
import { create } from './dom.js';

export class SavedViews {
  #key;

  /** `capture()` gives the viewer's state as JSON, and `restore(state)` takes it back. */
  constructor(form, list, { capture, restore }) {
    Object.assign(this, { list, restore });
    form.onsubmit = (event) => {
      event.preventDefault();
      const views = this.#read();
      let number = views.size + 1;
      while (views.has(`View ${number}`)) number++;
      this.#write(views.set(form.elements.viewName.value.trim() || `View ${number}`, capture()));
      form.reset();
    };
  }

  open(fileName) {
    this.#key = `viewer views: ${fileName}`;
    this.#show();
  }

  #read() {
    return new Map(JSON.parse(localStorage.getItem(this.#key)));
  }

  #write(views) {
    localStorage.setItem(this.#key, JSON.stringify([...views]));
    this.#show();
  }

  #remove(name) {
    const views = this.#read();
    views.delete(name);
    this.#write(views);
  }

  #show() {
    const rows = [...this.#read()].map(([name, state]) =>
      create(
        'li',
        {},
        create('button', { onclick: () => this.restore(state) }, name),
        create('button', { ariaLabel: `Delete ${name}`, onclick: () => this.#remove(name) }, '×'),
      ),
    );
    this.list.replaceChildren(...rows);
  }
}
