// A searchable tree of parts. Only the rows in sight are in the DOM, so its size costs little.
import { create } from './dom.js';

const SPARE_ROWS = 4;
/** A new tree opens as many whole levels as fit in this many rows. */
const FIRST_ROWS = 40;

/** Every node in depth-first order, so that a branch is the entries from its own up to `end`. */
function flatten(roots) {
  const entries = [];
  const add = (nodes, parent, depth) =>
    nodes.forEach((node, place) => {
      const text = [node.name, node.type, node.id].join('\n').toLowerCase();
      const entry = { node, parent, depth, text, place, siblings: nodes.length, index: entries.length };
      entries.push(entry);
      add(node.children, entry, depth + 1);
      entry.end = entries.length;
    });
  add(roots, undefined, 0);
  return entries;
}

function* ancestorsOf(entry) {
  for (let { parent } = entry; parent; { parent } = parent) yield parent;
}

export class Tree {
  #entries = [];
  #byName = new Map();
  #open = new Set();
  /** The entries that a search leaves: the matches, their branches and their ancestors. */
  #found;
  #rows = [];
  /** The entry that the keyboard is on. */
  #active;

  /** `parts` has the sets `selected` and `hidden`, and the methods that change them. */
  constructor(element, parts) {
    Object.assign(this, { element, parts });
    element.onscroll = () => this.draw();
    element.onkeydown = (event) => this.#press(event);
    element.onclick = (event) => this.#click(event);
    new ResizeObserver(() => this.draw()).observe(element);
  }

  /** Takes a model's `tree`, or null. */
  show(root) {
    this.#entries = flatten(root?.name ? [root] : (root?.children ?? []));
    this.#byName = new Map(this.#entries.map((entry) => [entry.node.name, entry]));
    this.search('');
  }

  nodeNamed(name) {
    return this.#byName.get(name)?.node;
  }

  search(query) {
    const words = query.toLowerCase().split(/\s+/).filter(Boolean);
    this.#open = new Set();
    this.#found = words.length ? new Set() : undefined;
    for (const entry of words.length ? this.#entries : []) {
      const matches = words.every((word) => entry.text.includes(word));
      if (matches || this.#found.has(entry.parent)) this.#found.add(entry);
      if (matches) for (const ancestor of ancestorsOf(entry)) this.#open.add(ancestor);
    }
    if (this.#found) for (const ancestor of this.#open) this.#found.add(ancestor);
    else this.#openFirstLevels();
    this.element.scrollTop = 0;
    this.#list();
  }

  #openFirstLevels() {
    let rows = 0;
    for (const level of Map.groupBy(this.#entries, ({ depth }) => depth).values()) {
      if ((rows += level.length) > FIRST_ROWS && rows > level.length + 1) break;
      for (const { parent } of level) this.#open.add(parent);
    }
  }

  /** Opens the branches above a part, and scrolls to it. */
  reveal(name) {
    const entry = this.#byName.get(name);
    if (!entry) return;
    for (const ancestor of ancestorsOf(entry)) this.#open.add(ancestor);
    this.#list();
    this.#moveTo(entry);
  }

  #list() {
    this.#rows = [];
    for (let at = 0; at < this.#entries.length;) {
      const entry = this.#entries[at];
      const listed = this.#found?.has(entry) ?? true;
      if (listed) this.#rows.push(entry);
      at = listed && this.#open.has(entry) ? at + 1 : entry.end;
    }
    if (!this.#rows.includes(this.#active)) this.#active = this.#rows[0];
    this.element.style.setProperty('--count', this.#rows.length);
    this.draw();
  }

  get #rowHeight() {
    return parseFloat(getComputedStyle(this.element).getPropertyValue('--row'));
  }

  draw() {
    const { element } = this;
    const first = Math.max(0, Math.floor(element.scrollTop / this.#rowHeight) - SPARE_ROWS);
    const count = Math.ceil(element.clientHeight / this.#rowHeight) + SPARE_ROWS * 2;
    const shown = this.#rows.slice(first, first + count);
    // Rows are kept where they can be: a finger loses its scroll, and a double click its target, if the element under it goes.
    const old = new Map([...element.children].map((row) => [row.entry, row]));
    for (const [entry, row] of old) if (!shown.includes(entry)) row.remove();
    let next = null;
    for (let at = shown.length - 1; at >= 0; at--) {
      next = old.get(shown[at]) ?? element.insertBefore(this.#createRow(shown[at]), next);
      this.#update(next, first + at);
    }
    element.ariaActiveDescendantElement = element.querySelector('.active');
  }

  #createRow(entry) {
    const { node, depth, place, siblings } = entry;
    const span = (className, text = '') => create('span', { className }, text);
    const aria = { role: 'treeitem', ariaLevel: depth + 1, ariaPosInSet: place + 1, ariaSetSize: siblings };
    const type = node.type && !node.name.startsWith(node.type) ? node.type : '';
    const cells = [span('twisty'), span('name', node.name), span('type', type), span('eye')];
    return create('div', { entry, title: node.name, style: `--depth: ${depth}`, ...aria }, ...cells);
  }

  #update(row, index) {
    const { entry } = row;
    const isHidden = ({ node }) => this.parts.hidden.has(node.name);
    row.style.setProperty('--index', index);
    row.ariaExpanded = entry.node.children.length ? this.#open.has(entry) : null;
    row.ariaSelected = this.parts.selected.has(entry.node.name);
    row.ariaChecked = !isHidden(entry);
    row.classList.toggle('unseen', [entry, ...ancestorsOf(entry)].some(isHidden));
    row.classList.toggle('active', entry === this.#active);
  }

  #moveTo(entry) {
    const { element } = this;
    const index = this.#rows.indexOf(entry);
    if (index < 0) return;
    this.#active = entry;
    const top = index * this.#rowHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + this.#rowHeight - element.clientHeight));
    this.draw();
  }

  #toggle(entry) {
    if (!this.#open.delete(entry)) this.#open.add(entry);
    this.#list();
  }

  #click(event) {
    const entry = event.target.closest('[role=treeitem]')?.entry;
    if (!entry) return;
    this.#active = entry;
    if (event.target.matches('[aria-expanded] > .twisty')) this.#toggle(entry);
    else if (event.target.matches('.eye')) this.parts.toggleHidden(entry.node.name);
    else if (event.detail === 2) this.parts.fit();
    else this.parts.select(entry.node.name, event);
  }

  #press(event) {
    const entry = this.#active;
    if (!entry) return;
    const step = (rows) => () =>
      this.#moveTo(this.#rows[Math.max(0, Math.min(this.#rows.indexOf(entry) + rows, this.#rows.length - 1))]);
    const page = Math.floor(this.element.clientHeight / this.#rowHeight);
    const isBranch = entry.node.children.length > 0;
    const isOpen = this.#open.has(entry);
    const action = {
      ArrowUp: step(-1),
      ArrowDown: step(1),
      PageUp: step(-page),
      PageDown: step(page),
      Home: step(-Infinity),
      End: step(Infinity),
      ArrowRight: isBranch && !isOpen ? () => this.#toggle(entry) : step(+isBranch),
      ArrowLeft: () => (isOpen ? this.#toggle(entry) : this.#moveTo(entry.parent)),
      Enter: () => this.parts.select(entry.node.name, event),
      ' ': () => this.parts.toggleHidden(entry.node.name),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  }
}
