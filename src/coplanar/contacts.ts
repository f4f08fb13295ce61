// Keeps track of the faces that lie on others, as rows come, move and go. A search costs what changed.
import type { Geometry } from '../geometry/geometry.js';
import { cached, put, withRoom } from '../math/arrays.js';
import { BOX, clearBox } from '../math/boxes.js';
import { Hierarchy } from '../picking/hierarchy.js';
import { Changes, TRANSFORM } from '../scene/changes.js';
import type { Store } from '../scene/store.js';
import type { addContact } from './compare.js';
import { type Contact, eachNearPlane, mayShareFaces, NEAR, PlacedFaces, sizeOfRow } from './faces.js';
import { findFacets, knownFacets } from './facets.js';

/** A search gives up past this many neighbours a row, as when all are heaped on one spot before they are laid out. */
const PAIRS_PER_ROW = 64;
const PAIRS_PER_STEP = 32;
const NO_KEYS: ReadonlySet<string> = new Set();

export class Contacts {
  readonly all = new Map<string, Contact>();
  /** Rises whenever a contact comes, goes or turns over. */
  version = 0;
  /** Rows with a face that may lie on another, which wait for `compareBy`. */
  readonly undecided = new Set<number>();
  #compare?: typeof addContact;
  readonly #keysOfRow = new Map<number, Set<string>>();
  readonly #geometries: (Geometry | undefined)[] = [];
  /** By row: whether its back faces take part, which is all that matters of its style. */
  readonly #doubleSided: boolean[] = [];
  readonly #changed = new Changes();
  #searched = new Uint8Array(0);
  #hierarchy?: Hierarchy;
  #gaveUp = false;
  #orderVersion = 0;

  constructor(readonly store: Store) {}

  get needsSearch(): boolean {
    return this.#changed.count > 0;
  }

  /** Until it has this, which most scenes never need, a search finds only the `undecided` rows. */
  compareBy(compare: typeof addContact): void {
    this.#compare = compare;
    for (const row of this.undecided) this.#changed.add(row, TRANSFORM);
    this.undecided.clear();
  }

  involves(row: number): boolean {
    return this.#keysOfRow.size > 0 && this.#keysOfRow.has(row);
  }

  /** Says what a row shows, if it takes part. True if that calls for a search. A row that only moves keeps its contacts until then. */
  set(row: number, geometry: Geometry | undefined, moved: boolean): boolean {
    const { doubleSided } = this.store.style[row];
    if (geometry !== this.#geometries[row]) {
      for (const key of this.#keysOfRow.get(row) ?? NO_KEYS) this.#delete(key);
      put(this.#geometries, row, geometry);
    } else if (!geometry || (!moved && doubleSided === this.#doubleSided[row])) return false;
    put(this.#doubleSided, row, doubleSided);
    this.#changed.add(row, TRANSFORM);
    return true;
  }

  #delete(key: string): void {
    const { lower, upper } = this.all.get(key)!;
    for (const { row } of [lower, upper]) {
      const keys = this.#keysOfRow.get(row)!;
      if (keys.delete(key) && !keys.size) this.#keysOfRow.delete(row);
    }
    this.all.delete(key);
    this.version++;
  }

  #add(key: string, contact: Contact): void {
    for (const { row } of [contact.lower, contact.upper]) cached(this.#keysOfRow, row, () => new Set()).add(key);
    this.all.set(key, contact);
    this.version++;
    this.#orderVersion = 0;
  }

  /** Turns over the flush contacts whose rows are in the other order in the document. */
  followDocument(): void {
    const { store } = this;
    if (!this.all.size || this.#orderVersion === store.order.version) return;
    this.#orderVersion = store.order.version;
    for (const contact of this.all.values()) {
      if (!contact.flush || store.order.compare(contact.lower.row, contact.upper.row) < 0) continue;
      [contact.lower, contact.upper] = [contact.upper, contact.lower];
      this.version++;
    }
  }

  /** Finds the contacts of the rows that have changed, in steps. Rows may change again meanwhile, and then need another search. */
  *search(): Generator<void> {
    const { store } = this;
    const geometries = this.#geometries;
    const isMost = this.#changed.count * 16 > store.size;
    if (isMost && this.#gaveUp) geometries.forEach((geometry, row) => geometry && this.#changed.add(row, TRANSFORM));
    if (isMost) this.#gaveUp = false;
    const rows = this.#changed.rows.slice(0, this.#changed.count);
    this.#changed.clear();
    const hierarchy = this.#refit(rows, isMost);
    yield* hierarchy.buildInSteps();
    const pairs = yield* this.#pairsOf(rows, hierarchy);

    const found = new Map<string, Contact>();
    const placed = new Map<number, PlacedFaces>();
    // Between two steps, the store may lose a row that `set` has yet to hear of.
    const facetsOfRow = (row: number) => (store.content[row] === geometries[row] ? knownFacets.get(geometries[row]!) : undefined);
    const place = (row: number): PlacedFaces => cached(placed, row, () => new PlacedFaces(store, row, facetsOfRow(row)!));
    for (let at = 0; at < pairs.length; at += 2) {
      if (at % (PAIRS_PER_STEP * 2) === 0) yield;
      const [a, b] = [pairs[at], pairs[at + 1]];
      if (geometries[a] && !knownFacets.has(geometries[a])) yield* findFacets(geometries[a]);
      if (geometries[b] && !knownFacets.has(geometries[b])) yield* findFacets(geometries[b]);
      if (!facetsOfRow(a)?.length || !facetsOfRow(b)?.length) continue;
      const [first, second] = [place(a), place(b)];
      eachNearPlane(store, first, second, (i, j) =>
        this.#compare ? this.#compare(store, first, i, second, j, found) : this.undecided.add(a),
      );
    }
    const isCurrent = (row: number): boolean => placed.get(row)!.facets === facetsOfRow(row);
    if (this.all.size)
      for (const row of rows) for (const key of this.#keysOfRow.get(row) ?? NO_KEYS) if (!found.has(key)) this.#delete(key);
    for (const [key, contact] of found) {
      if (!this.all.has(key) && isCurrent(contact.lower.row) && isCurrent(contact.upper.row)) this.#add(key, contact);
    }
  }

  #refit(rows: Uint32Array, isMost: boolean): Hierarchy {
    const { store } = this;
    if (this.#hierarchy?.count !== store.capacity) {
      this.#hierarchy = new Hierarchy(store.capacity, (row, box) => {
        if (!this.#geometries[row]) return void clearBox(box);
        const margin = sizeOfRow(store, row) * NEAR;
        for (let part = 0; part < BOX; part++) box[part] = store.boxes[row * BOX + part] + (part < 3 ? -margin : margin);
      });
    } else if (isMost) this.#hierarchy.movedAll();
    else for (const row of rows) this.#hierarchy.moved(row);
    return this.#hierarchy;
  }

  /** The neighbours of which one at least is among `rows`, two numbers each, the lower first. */
  *#pairsOf(rows: Uint32Array, hierarchy: Hierarchy): Generator<void, number[]> {
    const { store } = this;
    const geometries = this.#geometries;
    const searched = (this.#searched = withRoom(this.#searched, store.capacity));
    const pairs: number[] = [];
    const budget = (store.size + PAIRS_PER_ROW) * PAIRS_PER_ROW * 2;
    for (const row of rows) searched[row] = 1;
    yield* hierarchy.eachPair(rows, (a, b) => {
      if (searched[a] | searched[b] && geometries[a] && geometries[b] && mayShareFaces(store, a, b))
        pairs.push(Math.min(a, b), Math.max(a, b));
      return pairs.length < budget;
    });
    for (const row of rows) searched[row] = 0;
    if (pairs.length < budget) return pairs;
    this.#gaveUp = true;
    return [];
  }
}
